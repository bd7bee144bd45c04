#include "supervisor/run_description.hpp"

#include "json/json.hpp"
#include "system/digest.hpp"
#include "system/host.hpp"
#include "system/memory.hpp"
#include "text/text.hpp"

#include <thread>

namespace runner {
namespace {

/// How a job is written: as it is, or as far as it must be the same on every node and at resuming.
enum class Form : std::uint8_t { whole, lasting };

Json values_json(const Job& job, std::vector<Value> values, bool are_files, Form form) {
    if (are_files && form == Form::lasting) {
        for (Value& value : values) value = job.file_label(to_text(value));
    }
    return values;
}

Json axes_json(const Job& job, const Axes& axes, Form form) {
    Json json = Json::object();
    if (form == Form::whole) {
        for (const auto& device : axes.devices) json["device"].push_back(device->label);
    } else {
        json["device"] = axes.selectors;
    }
    if (!axes.drivers.empty()) json["driver"] = axes.drivers;
    if (!axes.sizes.empty()) json["sizes"] = axes.sizes;
    for (const auto& [row, values] : axes.settings) {
        json[row->name] = values_json(job, values, row->type == SettingType::file, form);
    }
    for (const auto& [name, values] : axes.params) {
        json["params"][name] =
            values_json(job, values, job.plugin->parameter(name)->is_file(), form);
    }
    return json;
}

/// In the shape of a config.
Json job_json(const ResolvedJob& resolved, Form form) {
    const Job& job = *resolved.job;
    Json json{{"name", job.name}, {"plugin", job.plugin->name}};
    if (job.tune) json["tune"] = job.tune->text;
    if (job.plugin->description) json["workload"] = job.plugin->description->digest;
    for (const Setting& row : setting_table) {
        if (row.has(trait::axis)) continue;
        const Value value = job.settings[row];
        const bool left_out = form == Form::whole
                                  ? value == Value{""}
                                  : row.has(trait::may_change) || value == default_of(row);
        if (!left_out) json[row.name] = value;
    }
    json.update(axes_json(job, resolved.axes, form));
    for (const Axes& excluded : resolved.excluded) {
        if (form == Form::whole && excluded.lacks_its_devices()) continue;
        json["exclude"].push_back(axes_json(job, excluded, form));
    }
    return json;
}

/// Stored digests hold the first five. Any later setting counts only where it is asked for.
std::string method_text(const Settings& settings) {
    const std::vector<Key> first{"iterations", "warmup", "seed", "timeout", "verify"};
    std::vector<std::string> words;
    words.reserve(first.size());
    for (const Key key : first) words.push_back(settings.text(key));
    if (settings.count("iterations") == 0) words.front() = "0";
    for (const Setting& row : setting_table) {
        const bool elsewhere = row.has(trait::may_change | trait::judging) ||
                               std::ranges::count(first, &row, &Key::row) > 0;
        if (elsewhere || settings[row] == default_of(row)) continue;
        words.push_back(fmt::format("{}={}", row.name, settings.text(row)));
    }
    return fmt::format("{}\n{}\n", joined(words, " "), settings.text("expect_failure"));
}

/// Free of folders and of the order of devices, so that it is the same on every node.
std::string config_digest(const std::vector<Case>& cases, const RunFiles& files) {
    std::vector<const Case*> sorted;
    sorted.reserve(cases.size());
    for (const Case& which : cases) sorted.push_back(&which);
    std::ranges::sort(sorted, {}, &Case::id);
    std::map<const Job*, std::string> methods;
    Digest digest;
    for (const Case* which : sorted) {
        std::string& method = methods[which->job.get()];
        if (method.empty())
            method = method_text(which->job->settings) +
                     (which->job->tune ? which->job->tune->text : "");
        digest.add(which->id + "\n").add(method).add(files.kernel_digest(*which));
    }
    return digest.hex();
}

}  // namespace

RunInfo describe_run(const Matrix& matrix, RunFiles& files) {
    RunInfo info;
    info.runner_version = runner_version();
    info.runner_digest = digest_of_file("/proc/self/exe");
    info.started = utc_now();
    info.host = {host_name(), operating_system(), processor_name(),
                 std::thread::hardware_concurrency(), total_memory_bytes()};
    info.cases = matrix.cases.size();
    info.filters = matrix.filters;
    info.excludes = matrix.excludes;
    info.unused_expectations = matrix.unused_expectations;
    info.config_digest = config_digest(matrix.cases, files);
    info.file_digests = files.digests();
    Json jobs = Json::array();
    Digest jobs_digest;
    jobs_digest.add(json_text(matrix.filters)).add(joined(matrix.excludes));
    for (const ResolvedJob& resolved : matrix.jobs) {
        const Plugin& plugin = *resolved.job->plugin;
        const std::string file =
            plugin.description ? resolved.job->name : resolved.job->file_label(plugin.path);
        info.plugin_digests.emplace(plugin.name + "/" + file, files.plugin_digest(plugin));
        for (const auto& device : resolved.axes.devices) info.drivers[device->label] = *device;
        if (!resolved.axes.devices.empty()) jobs.push_back(job_json(resolved, Form::whole));
        jobs_digest.add(json_text(job_json(resolved, Form::lasting)));
    }
    info.jobs_digest = jobs_digest.hex();
    info.config = {json_text({{"jobs", jobs}})};
    if (matrix.lacks_driver) info.driver_failures = matrix.driver_failures;
    return info;
}

}  // namespace runner
