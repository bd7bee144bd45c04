#include "config/matrix.hpp"

#include "config/case_list.hpp"
#include "config/conditions.hpp"
#include "config/config_files.hpp"
#include "config/data_files.hpp"
#include "config/described_job.hpp"
#include "config/description_reader.hpp"
#include "config/edits_check.hpp"
#include "config/expectations.hpp"
#include "config/job_devices.hpp"
#include "config/limits.hpp"
#include "config/named_drivers.hpp"
#include "config/program_job.hpp"
#include "config/swept_params.hpp"
#include "config/tune_reader.hpp"
#include "config/values.hpp"
#include "config/versus_groups.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <algorithm>
#include <set>

namespace runner {
namespace {

void refuse_empty_search(const Case& test_case) {
    bool found = false;
    const Enumerated count =
        for_each_configuration(*test_case.job->tune, test_case, [&](const auto& /*positions*/) {
            found = true;
            return false;
        });
    if (found) return;
    test_case.job->tune->where.front().refuse(
        "'where' leaves none of the {} configurations{} at size {}{}", count.visited,
        count.is_sampled ? " that were sampled" : "", test_case.size,
        count.is_sampled ? "; give one that it allows as the job's 'params'" : "");
}

class MatrixBuilder {
public:
    MatrixBuilder(Catalog& catalog, const MatrixRequest& request, JobSpec overrides)
        : catalog_{&catalog}, request_{&request}, overrides_{std::move(overrides)} {}

    void add(JobSpec spec) {
        spec.overlay(overrides_);
        spec.set_inner_values(overrides_.inner_values);
        if (request_->job != 0) {
            spec.include = spec.exclude = {};
            spec.settings.erase("min_devices");
        }
        spec.has_siblings = spec.has_siblings || !spec.include.empty() || !spec.exclude.empty() ||
                            spec.find("min_devices");
        const std::vector<NodePtr> includes = std::exchange(spec.include, {});
        add_part(spec);
        spec.exclude.clear();
        for (const NodePtr& entry : includes) {
            JobSpec extra = spec;
            extra.place = entry->place;
            extra.overlay(read_job_spec(*entry, Section::include));
            extra.overlay(overrides_);
            extra.set_inner_values(overrides_.inner_values);
            extra.exclude.clear();
            add_part(extra);
        }
    }

    /// Devices come last, so that a fault in the config is named even with no driver installed.
    Matrix finish() {
        for (const auto& [place, shared] : shared_params_) {
            // With one job picked, the config's own may be meant for the others.
            const bool for_others = request_->job != 0 && !shared.entry.written->place.is_option();
            if (!shared.used && !for_others) refuse_parameter(shared.entry, shared.plugins);
        }
        versus_axes_.refuse_unused();
        refuse_unused_inner_values();
        cases_ = 0;
        for (Part& part : parts_) {
            devices_.choose(part.spec, part.drivers, part.min_devices, part.axes);
            if (const auto& trusted = part.job->trusted) {
                trusted->device = devices_.choose_trusted(part.spec);
                trusted->keeps_results = part.axes.devices.size() > 1;
            }
            count(part);
        }
        CaseList list{*catalog_, *request_, matrix_.warnings};
        for (Part& part : parts_) expand(part, list);
        matrix_.cases = list.take();
        std::vector<std::string> unused = apply_expectations(matrix_.cases);
        const bool narrowed = request_->is_filtered() || request_->job != 0 ||
                              !request_->overrides.drivers.empty() ||
                              !request_->overrides.devices.empty();
        if (!narrowed && !matrix_.lacks_driver) matrix_.unused_expectations = std::move(unused);
        leave_lone_sides(matrix_.cases, matrix_.warnings);
        matrix_.filters = request_->filters;
        matrix_.excludes = request_->excludes;
        for (const auto& [place, used] : excludes_used_) {
            if (!used) matrix_.warnings.push_back(place + ": this exclude matches no case");
        }
        return std::move(matrix_);
    }

private:
    struct Exclusion {
        JobSpec spec;
        Axes axes;
        bool* used;
    };

    struct Part {
        JobSpec spec;
        std::shared_ptr<const Job> job;
        Axes axes;
        std::vector<Exclusion> exclusions;
        std::uint64_t min_devices = 0;

        std::vector<Driver> drivers{};
    };

    struct SharedParameter {
        Entry entry;
        std::vector<const Workload*> plugins{};
        bool used = false;
    };

    void refuse_unused_inner_values() const {
        for (const InnerValue& inner : overrides_.inner_values) {
            const auto takes_it = [&](const Part& part) {
                return part.spec.find(inner.key) != nullptr;
            };
            if (std::ranges::none_of(parts_, takes_it))
                inner.value->place.refuse("no job has a '{}'", inner.key);
        }
    }

    std::shared_ptr<const Workload> workload_of(const JobSpec& spec) {
        if (spec.find("workload")) return described_.workload_of(spec);
        if (spec.find("program")) return program_workload(spec);
        const NodePtr node = spec.find("plugin");
        if (!node)
            spec.place.refuse(
                "the job has no 'plugin' and no 'workload' or 'program'; `runner plugins` lists "
                "the plugins");
        const std::string wanted =
            is_plugin_path(read_text(*node)) ? read_path(*node) : folded(trimmed(node->text));
        return at_place(*node, [&](const auto& /*written*/) { return catalog_->plugin(wanted); });
    }

    void add_part(const JobSpec& spec) {
        const NodePtr named = spec.find("plugin");
        if (!named || named->kind != Node::Kind::list) return add_part(spec, workload_of(spec), {});
        std::vector<std::shared_ptr<const Workload>> builds;
        for (const NodePtr& item : items_of(named)) {
            JobSpec one = spec;
            one.settings["plugin"] = item;
            builds.push_back(workload_of(one));
        }
        const TextMap labels = plugin_build_labels(spec, builds);
        for (const auto& plugin : builds) add_part(spec, plugin, labels);
    }

    void add_part(const JobSpec& spec, const std::shared_ptr<const Workload>& plugin,
                  TextMap plugin_labels) {
        Part part{spec, nullptr, read_axes(spec, *plugin), {}};
        // A program has no size, whatever `defaults` give the other jobs.
        if (part.axes.sizes.empty() || plugin->program()) part.axes.sizes = default_sizes(*plugin);
        Job job = read_job(spec, plugin, part.axes);
        check_program_keys(spec, job, part.axes);
        if (!plugin->is_plugin()) job.origin = origin_arguments(spec, job.name);

        job.plugin_in_id = !plugin_labels.empty();
        job.file_labels.merge(plugin_labels);
        part.drivers = read_drivers(spec);
        job.where = read_tuning(spec, part.axes, job);
        check_edits(spec, job, part.axes);
        settle_trusted(spec, job);
        refuse_idle_defines(job, part.axes);
        versus_axes_.settle_axis(spec, part.axes, job);
        part.job = std::make_shared<const Job>(std::move(job));
        if (const NodePtr least = spec.find("min_devices")) {
            part.min_devices =
                static_cast<std::uint64_t>(read_integer(*least, "min_devices", 0, INT64_MAX));
        }
        note_shared_params(spec, *plugin);
        for (const NodePtr& entry : spec.exclude) add_exclusion(part, *entry, *plugin);
        count(part);
        parts_.push_back(std::move(part));
    }

    /// Its device comes last, as all do.
    void settle_trusted(const JobSpec& spec, Job& job) const {
        if (request_->is_for_export) job.defined_drivers = defined_drivers(spec);
        if (job.settings.asked("expect_from") == nullptr) {
            if (const Description* description = job.workload->description())
                check_tolerances(*description);
            return;
        }
        const Place& place = spec.find("expect_from")->place;
        if (job.workload->description() == nullptr && !request_->is_for_export)
            place.refuse("only a 'workload' can be compared with a trusted device; {}",
                         job.workload->is_plugin() ? "a plugin has its own verifier"
                                                   : "capture the program, and compare that");
        if (job.tune)
            place.refuse(
                "a search cannot be verified by a trusted device, where a wrong configuration is "
                "wrong too; fix the params with --set");
        // Drafts have that, for want of an expectation.
        if (job.settings.choice<Verify>("verify") == Verify::none)
            job.settings.set("verify", name_of(Verify::automatic));
        job.trusted = std::make_shared<TrustedDevice>();
    }

    void add_exclusion(Part& part, const Node& entry, const Workload& plugin) {
        JobSpec spec = read_job_spec(entry, Section::exclude);
        if (spec.settings.empty() && spec.param_layers.empty()) {
            entry.place.refuse("an empty exclude would match every case");
        }
        // It may stand in `defaults`, over jobs of several plugins.
        spec.share_params();
        note_shared_params(spec, plugin);
        bool& used = excludes_used_[entry.place.text()];
        Axes axes = read_axes(spec, plugin);
        excluded_values_ += entry.expanded_size + axes.sizes.size();
        if (excluded_values_ > limits::expanded_values / 4) {
            entry.place.refuse("the excludes expand to more than the limit of {} values",
                               limits::expanded_values / 4);
        }
        if (axes.params.size() == spec.params(plugin.description() != nullptr).size()) {
            part.exclusions.push_back({std::move(spec), std::move(axes), &used});
        }
    }

    void note_shared_params(const JobSpec& spec, const Workload& plugin) {
        for (const auto& [name, given] : spec.params(plugin.description() != nullptr)) {
            if (!given.shared) continue;
            const std::string key = given.entry.written->place.text() + given.entry.key;
            SharedParameter& shared = shared_params_.try_emplace(key, given.entry).first->second;
            shared.plugins.push_back(&plugin);
            shared.used = shared.used || plugin.parameter(name) != nullptr;
        }
    }

    void count(const Part& part) {
        cases_ += part.axes.count();
        if (cases_ > limits::cases) {
            part.spec.place.refuse("this makes more than the limit of {} cases", limits::cases);
        }
    }

    void expand(Part& part, CaseList& list) {
        for (Exclusion& exclusion : part.exclusions)
            devices_.choose_excluded(exclusion.spec, part.drivers, exclusion.axes);
        const std::uint64_t end = part.axes.devices.empty() ? 0 : part.axes.count();
        const NodePtr sizes = part.spec.find("sizes");
        bool any_met = end == 0;
        for (std::uint64_t position = 0; position < end; ++position) {
            Case test_case = part.axes.at(position);
            test_case.job = part.job;
            test_case.versus_group = versus_group_of(test_case, part.axes);
            settle_build(test_case);
            if (!meets(part.job->where, test_case)) continue;
            any_met = true;
            bool excluded = false;
            for (const Exclusion& exclusion : part.exclusions) {
                if (exclusion.axes.lacks_its_devices()) continue;
                if (exclusion.axes.contains(test_case)) *exclusion.used = excluded = true;
            }
            if (excluded) continue;
            if (test_case.job->tune) refuse_empty_search(test_case);
            if (test_case.job->tuned_params) {
                test_case.reference_params = reference_params(test_case);
                refuse_tuning_the_problem(test_case);
            }
            list.add(std::move(test_case), sizes ? &sizes->place : nullptr);
        }
        if (!any_met) part.job->where.front().refuse("'where' leaves no case of the job");
        ResolvedJob& resolved = matrix_.jobs.emplace_back(part.job, std::move(part.axes));

        for (Exclusion& entry : part.exclusions) resolved.excluded.push_back(std::move(entry.axes));
    }

    Catalog* catalog_;
    const MatrixRequest* request_;
    DescribedJobs described_;
    VersusAxes versus_axes_;
    JobSpec overrides_;
    std::vector<Part> parts_;
    std::map<std::string, SharedParameter> shared_params_;
    std::map<std::string, bool> excludes_used_;
    std::uint64_t cases_ = 0;
    std::uint64_t excluded_values_ = 0;
    Matrix matrix_;
    JobDevices devices_{*catalog_, matrix_};
};

}  // namespace

bool is_plugin_path(const std::string& written) {
    return written.find('/') != std::string::npos || written.ends_with(".so");
}

Matrix build_matrix(const MatrixRequest& request, Catalog& catalog) {
    const JobSpec overrides = read_overrides(request.overrides);
    ConfigFiles files = read_config_files(request.configs);
    if (request.configs.empty()) files.jobs.push_back({overrides.place});
    if (request.job > files.jobs.size()) {
        throw Refusal{"--job {} is past the end of {}", request.job,
                      counted(files.jobs.size(), "job")};
    }
    if (request.job != 0) files.jobs = {JobSpec{files.jobs[request.job - 1]}};
    MatrixBuilder builder{catalog, request, overrides};
    for (JobSpec& job : files.jobs) builder.add(std::move(job));
    Matrix matrix = builder.finish();
    check_outputs_apart(matrix.cases, files.paths);
    return matrix;
}

}  // namespace runner
