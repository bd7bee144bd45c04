// What passes between the supervisor and its workers. Listings print some of it too.
#include "json/fields.hpp"

namespace runner {

void to_json(Json& json, const Settings& settings) {
    json = Json::object();
    for (const auto& [row, value] : settings) json[row->name] = value;
}

void from_json(const Json& json, Settings& settings) {
    for (const Setting& row : setting_table) {
        if (json.contains(row.name)) settings.set(row, json.at(row.name).get<Value>());
    }
}

void to_json(Json& json, const Parameter& value) {
    const FieldWriter field{json};
    ALWAYS(name, type, help, tuning) IF_SET(choices);
    if (value.type == ParameterType::integer) {
        ALWAYS(min, max);
    }
    json["default"] = value.fallback;
}

void from_json(const Json& json, Parameter& value) {
    const FieldReader field{json};
    ALWAYS(name, type, help, tuning, choices, min, max);
    json.at("default").get_to(value.fallback);
}

void to_json(Json& json, const Workload& value) {
    const FieldWriter field{json};
    ALWAYS(name, summary);
    json["path"] = value.plugin_path();
    ALWAYS(size_unit, size_in_bytes, default_sizes, parameters);
}

/// Only a plugin's declarations come from a worker.
void from_json(const Json& json, Workload& value) {
    const FieldReader field{json};
    value.kind = PluginFile{json.at("path")};
    ALWAYS(name, summary, size_unit, size_in_bytes, default_sizes, parameters);
}

DEFINE_JSON(Device, ALWAYS(label, index, name, type, platform, driver, version) IF_SET(uuid, pci)
                        ALWAYS(library, platform_in_library, device_in_platform, memory_bytes,
                               largest_buffer_bytes, cache_bytes, local_memory_bytes, local_memory,
                               shares_host_memory, compute_units, clock_mhz, largest_work_group,
                               address_bits, fp64, int64, available, spirv_versions, spirv_routes)
                            IF_SET(library_digest, driver_name, env, timer_resolution_ns,
                                   extensions, limits))

DEFINE_JSON(DriverListing, ALWAYS(real_path, platforms, devices))
DEFINE_JSON(KernelParameter, ALWAYS(name, passing, written, type, bytes, is_const, either_sign))
DEFINE_JSON(Signature, ALWAYS(kernel, parameters, required_group))
DEFINE_JSON(Sabotage, ALWAYS(damage, kernel))
DEFINE_JSON(Comparing, ALWAYS(role, path))
DEFINE_JSON(Task, ALWAYS(workload, device, size, params, settings, keep_builds, reference_params,
                         inputs, is_trial, agreeing_trials, sabotage, comparing, scratch))
DEFINE_JSON(Planned, ALWAYS(size, device_bytes) IF_SET(refusal))
DEFINE_JSON(Sampling, ALWAYS(handle, count, seconds, timed))
DEFINE_JSON(Reply, ALWAYS(handle, ended, outcome, harmless, backtrace, shared_bytes))

}  // namespace runner
