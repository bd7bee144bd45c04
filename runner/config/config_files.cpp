#include "config/config_files.hpp"

#include "config/limits.hpp"
#include "config/shipped_configs.hpp"
#include "config/values.hpp"
#include "config/yaml.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <algorithm>

namespace runner {
namespace {

/// A file's top level, taken apart.
struct TopLevel {
    JobSpec defaults;
    std::vector<JobSpec> jobs;
};

TopLevel top_level_of(const Node& root) {
    TopLevel top{{root.place}, {}};
    Node single_job{Node::Kind::map, root.place};
    Node for_all_jobs = single_job;
    NodePtr jobs;
    for (const Entry& entry : root.map("a config")) {
        if (entry.key == "defaults") {
            top.defaults = read_job_spec(*entry.value, Section::defaults);
            top.defaults.share_params();
        } else if (entry.key == "jobs") {
            jobs = entry.value;
        } else if (entry.key == "drivers" || entry.key == "expectations") {
            for_all_jobs.entries.push_back(entry);
        } else if (!entry.key.starts_with("x_")) {
            single_job.entries.push_back(entry);
        }
    }
    top.defaults.overlay(read_job_spec(for_all_jobs, Section::defaults));
    top.jobs = {read_job_spec(single_job, Section::job)};
    if (!jobs) return top;
    if (!single_job.entries.empty()) {
        const Node& key = *single_job.entries.front().written;
        key.place.refuse("'{}' stands beside 'jobs'; move it into 'defaults' or into a job",
                         key.text);
    }
    top.jobs.clear();
    for (const NodePtr& job : items_of(jobs)) {
        if (top.jobs.size() >= limits::jobs) {
            job->place.refuse("more than the limit of {} jobs", limits::jobs);
        }
        top.jobs.push_back(read_job_spec(*job, Section::job));
    }
    return top;
}

class ConfigReader {
public:
    /// A job's settings are `below`, then its file's, then `above`.
    void add_file(const std::string& name, const fs::path& path, const JobSpec& below,
                  const JobSpec& above) {
        open_.push_back(resolved_path(path));
        const TopLevel& top = load(name, path);
        JobSpec defaults = below;
        defaults.overlay(top.defaults);
        for (const JobSpec& job : top.jobs) {
            if (const NodePtr config = job.find("config")) {
                add_included(*config, job, defaults, above);
                continue;
            }
            JobSpec& whole = result_.jobs.emplace_back(defaults);
            whole.place = job.place;
            whole.overlay(job);
            whole.overlay(above);
            count(whole);
        }
        open_.pop_back();
    }

    void add_named(const std::string& written) {
        const fs::path shipped = shipped_config(written, written);
        const std::string path = shipped.empty() ? written : shipped.string();
        const std::size_t first = result_.jobs.size();
        add_file(path, fs::absolute(path), {}, {});
        for (std::size_t i = first; i < result_.jobs.size(); ++i) {
            result_.jobs[i].config = fs::absolute(path);
            result_.jobs[i].number = i - first + 1;
            result_.jobs[i].has_siblings = result_.jobs.size() > first + 1;
        }
    }

    ConfigFiles take() { return std::move(result_); }

private:
    void add_included(const Node& config, JobSpec beside, const JobSpec& below,
                      const JobSpec& above) {
        fs::path path = read_path(config);
        if (const fs::path shipped = shipped_config(config.text, path); !shipped.empty())
            path = shipped;
        if (std::ranges::count(open_, resolved_path(path)) > 0) {
            config.place.refuse("an include cycle: {} leads back to itself", config.text);
        }
        if (open_.size() >= limits::config_depth) {
            config.place.refuse("configs include each other deeper than the limit of {}",
                                limits::config_depth);
        }
        if (!is_file(path)) config.place.refuse("there is no config file {}", path.string());
        beside.settings.erase("config");
        beside.share_params();
        beside.overlay(above);
        add_file(fs::proximate(path), path, below, beside);
    }

    const TopLevel& load(const std::string& name, const fs::path& path) {
        if (const auto known = files_.find(path); known != files_.end()) return known->second;
        const std::string bytes = read_file(path, limits::file_bytes);
        bytes_read_ += bytes.size();
        if (bytes_read_ > limits::total_file_bytes) {
            throw Refusal{"with {}, the configs together are larger than the limit of {}", name,
                          bytes_text(limits::total_file_bytes)};
        }
        // A pipe, such as /dev/stdin, has no folder of its own.
        const fs::path folder = is_file(path) ? path.parent_path() : fs::current_path();
        const auto origin = std::make_shared<const Origin>(Origin{name, folder});
        result_.paths.push_back(path);
        return files_.emplace(path, top_level_of(*parse_yaml(bytes, origin))).first->second;
    }

    void count(const JobSpec& job) {
        jobs_ += 1 + job.include.size();
        values_ += job.exclude.size();
        for (const ParameterLayer& layer : job.param_layers)
            values_ += 4 * layer.map->entries.size();
        if (jobs_ > limits::jobs) {
            job.place.refuse("more than the limit of {} jobs and includes", limits::jobs);
        }
        if (values_ > limits::expanded_values) {
            job.place.refuse("the jobs expand to more than the limit of {} values",
                             limits::expanded_values);
        }
    }

    ConfigFiles result_;
    std::map<fs::path, TopLevel> files_;
    std::vector<fs::path> open_;
    std::uint64_t bytes_read_ = 0;
    std::uint64_t jobs_ = 0;
    std::uint64_t values_ = 0;
};

}  // namespace

ConfigFiles read_config_files(const std::vector<std::string>& paths) {
    ConfigReader reader;
    for (const std::string& path : paths) reader.add_named(path);
    return reader.take();
}

}  // namespace runner
