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

DEFINE_JSON(Plugin,
            ALWAYS(name, summary, path, size_unit, size_in_bytes, default_sizes, parameters))

DEFINE_JSON(Device, ALWAYS(label, index, name, type, platform, driver, version) IF_SET(uuid, pci)
                        ALWAYS(library, platform_in_library, device_in_platform, memory_bytes,
                               largest_buffer_bytes, cache_bytes, local_memory_bytes, local_memory,
                               shares_host_memory, compute_units, clock_mhz, largest_work_group,
                               address_bits, fp64, int64, available, spirv_versions, spirv_routes)
                            IF_SET(library_digest, driver_name, env, timer_resolution_ns))

DEFINE_JSON(DriverListing, ALWAYS(real_path, platforms, devices))
DEFINE_JSON(Written, IF_SET(text, place))
DEFINE_JSON(ContentsSpec, IF_SET(kind, at, values))
DEFINE_JSON(BufferSpec, ALWAYS(name, type, count, part_of, offset, init, expect, ulps, relative,
                               absolute, save))
DEFINE_JSON(ArgumentSpec, ALWAYS(kind, at, values))
DEFINE_JSON(LinkedSource, ALWAYS(source, build_options))
DEFINE_JSON(StepSpec, IF_SET(kind, name, arguments, global, local, offset, source, build_options,
                             link, count, until, body, buffers, contents))
DEFINE_JSON(DefineSpec, ALWAYS(name, value, must_be_param))
DEFINE_JSON(Description, ALWAYS(digest, folder, source, code, code_line, defines, buffers, steps,
                                reference, bytes, items, unit))
DEFINE_JSON(KernelParameter, ALWAYS(name, passing, written, type, bytes, is_const, either_sign))
DEFINE_JSON(Signature, ALWAYS(kernel, parameters, required_group))
DEFINE_JSON(Task, ALWAYS(plugin, device, size, params, settings, description, keep_builds,
                         reference_params, inputs, is_trial))
DEFINE_JSON(Planned, ALWAYS(size, device_bytes) IF_SET(refusal))
DEFINE_JSON(Sampling, ALWAYS(handle, count, seconds, timed, verified, muted))
DEFINE_JSON(Reply, ALWAYS(handle, ended, outcome, harmless, shared_bytes))

}  // namespace runner
