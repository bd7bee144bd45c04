#include "run/run_description.hpp"

#include "json/json.hpp"
#include "system/digest.hpp"
#include "system/host.hpp"
#include "system/memory.hpp"
#include "system/secrets.hpp"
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
        json[row->name] = values_json(job, values, row->is_path(), form);
    }
    for (const auto& [name, values] : axes.params) {
        json["params"][name] =
            values_json(job, values, job.workload->parameter(name)->is_file(), form);
    }
    return json;
}

/// In the shape of a config.
Json job_json(const ResolvedJob& resolved, Form form) {
    const Job& job = *resolved.job;
    Json json{{"name", job.name}, {"plugin", job.workload->name}};
    if (job.tune) json["tune"] = job.tune->text;
    for (const Written& condition : job.where) json["where"].push_back(condition.text);
    if (job.workload->description()) json["workload"] = job.workload->description()->origin.digest;
    if (const ProgramCommand* program = job.workload->program())
        json["program"] = without_secrets(program->words);
    for (const Setting& row : setting_table) {
        if (row.has(trait::axis) || row.type == SettingType::structure) continue;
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

/// All that a job's cases have in common beyond their ids, and that may not change.
std::string shared_text(const Job& job) {
    Json json{{"tune", job.tune ? job.tune->text : ""},
              {"reference", job.tuned_params ? job.tuned_params->text : ""}};
    for (const Setting& row : setting_table) {
        if (!row.has(trait::may_change)) json[row.name] = job.settings[row];
    }
    return json_text(json);
}

/// Free of folders and of the order of devices, so that it is the same on every node.
std::string config_digest(const std::vector<Case>& cases, const RunFiles& files) {
    std::vector<const Case*> sorted;
    sorted.reserve(cases.size());
    std::map<std::size_t, std::string> first_sides{{0, ""}};
    for (const Case& test_case : cases) {
        sorted.push_back(&test_case);
        first_sides.emplace(test_case.versus_group, test_case.id);
    }
    std::ranges::sort(sorted, {}, &Case::id);
    std::map<const Job*, std::string> of_jobs;
    Digest digest;
    for (const Case* test_case : sorted) {
        std::string& of_job = of_jobs[test_case->job.get()];
        if (of_job.empty()) of_job = digest_of(shared_text(*test_case->job));
        digest.add(test_case->id + "\n" + first_sides.at(test_case->versus_group))
            .add(of_job)
            .add(files.kernel_digest(*test_case));
    }
    return digest.hex();
}

}  // namespace

RunInfo describe_run(const Matrix& matrix, RunFiles& files) {
    RunInfo info;
    info.runner_version = runner_version();
    info.runner_digest = cached_digest_of_file("/proc/self/exe");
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
        const Workload& workload = *resolved.job->workload;
        const std::string file = !workload.is_plugin()
                                     ? resolved.job->name
                                     : resolved.job->file_label(workload.plugin_path());
        info.plugin_digests.emplace(workload.name + "/" + file, files.plugin_digest(workload));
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
