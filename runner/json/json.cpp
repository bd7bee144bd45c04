#include "json/json.hpp"

#include <cmath>

namespace runner {
namespace {

/// Each `fields` function lists a struct's members once, for both of these.
struct FieldWriter {
    Json& json;

    template <class T>
    void operator()(const char* key, const T& value) const {
        if constexpr (NamedChoice<T>) {
            json[key] = name_of(value);
        } else if constexpr (std::is_same_v<T, Values>) {
            json[key] = values_json(value);
        } else {
            json[key] = value;
        }
    }

    /// Left out when empty.
    template <class T>
    void optional(const char* key, const T& value) const {
        if (value != T{}) (*this)(key, value);
    }
};

/// A missing field keeps its default, so that a later release can add fields.
struct FieldReader {
    const Json& json;

    template <class T>
    void operator()(const char* key, T& value) const {
        const auto found = json.find(key);
        if (found == json.end() || found->is_null()) return;
        if constexpr (NamedChoice<T>) {
            value = choice_from<T>(*found);
        } else if constexpr (std::is_same_v<T, Values>) {
            value = values_from(*found);
        } else {
            if (std::is_unsigned_v<T> && found->is_number() && !is_whole(*found)) {
                throw std::invalid_argument{std::string{key} + " is not a count"};
            }
            found->get_to(value);
        }
    }

    template <class T>
    void optional(const char* key, T& value) const {
        (*this)(key, value);
    }

    static bool is_whole(const Json& number) {
        return number.is_number_unsigned() || (number >= 0 && number < 0x1p63);
    }
};

void device_fields(auto& device, const auto& field) {
    field("label", device.label);
    field("index", device.index);
    field("name", device.name);
    field("type", device.type);
    field("platform", device.platform);
    field("driver", device.driver);
    field("version", device.version);
    field.optional("uuid", device.uuid);
    field.optional("pci", device.pci);
    field("library", device.library);
    field("platform_in_library", device.platform_in_library);
    field("device_in_platform", device.device_in_platform);
    field("memory_bytes", device.memory_bytes);
    field("largest_buffer_bytes", device.largest_buffer_bytes);
    field("cache_bytes", device.cache_bytes);
    field("local_memory_bytes", device.local_memory_bytes);
    field("local_memory", device.local_memory);
    field("shares_host_memory", device.shares_host_memory);
    field("compute_units", device.compute_units);
    field("clock_mhz", device.clock_mhz);
    field("largest_work_group", device.largest_work_group);
    field("address_bits", device.address_bits);
    field("fp64", device.fp64);
    field("spirv_versions", device.spirv_versions);
    field("spirv_routes", device.spirv_routes);
}

void listing_fields(auto& listing, const auto& field) {
    field("real_path", listing.real_path);
    field("platforms", listing.platforms);
    field("devices", listing.devices);
}

void parameter_fields(auto& parameter, const auto& field) {
    field("name", parameter.name);
    field("type", parameter.type);
    field("help", parameter.help);
    field.optional("choices", parameter.choices);
    if (parameter.type == ParameterType::integer) {
        field("min", parameter.min);
        field("max", parameter.max);
    }
    field("tuning", parameter.tuning);
}

void plugin_fields(auto& plugin, const auto& field) {
    field("name", plugin.name);
    field("summary", plugin.summary);
    field("path", plugin.path);
    field("size_unit", plugin.size_unit);
    field("size_in_bytes", plugin.size_in_bytes);
    field("default_sizes", plugin.default_sizes);
}

void task_fields(auto& task, const auto& field) {
    field("plugin", task.plugin);
    field("device", task.device);
    field("size", task.size);
    field("params", task.params);
    field("build", task.build);
    field("cache", task.cache);
    field("queue", task.queue);
    field("lead_in", task.lead_in);
    field("kernel", task.kernel);
    field("build_options", task.build_options);
    field("iterations", task.method.iterations);
    field("warmup", task.method.warmup);
    field("seed", task.method.seed);
    field("timeout_s", task.method.timeout_s);
    field("verify", task.method.verify);
    field("sabotage", task.sabotage);
}

void phase_fields(auto& phase, const auto& field) {
    field("clock", phase.clock);
    field("median_ns", phase.median_ns);
    field("mean_ns", phase.mean_ns);
    field("min_ns", phase.min_ns);
    field("spread", phase.spread);
    field.optional("command_sum_ns", phase.command_sum_ns);
    field("wall_ns", phase.wall_ns);
    field.optional("lead_in_ns", phase.lead_in_ns);
    field("bytes", phase.bytes);
    field.optional("items", phase.items);
    field.optional("unit", phase.unit);
    field("samples_ns", phase.samples_ns);
}

void outcome_fields(auto& outcome, const auto& field) {
    field("status", outcome.status);
    field("reason", outcome.reason);
    field("params", outcome.params);
    field("build_route", outcome.build_route);
    field.optional("build_ns", outcome.build_ns);
    field.optional("build_cache", outcome.build_cache);
    field.optional("kernel_digest", outcome.kernel_digest);
    field.optional("iterations", outcome.iterations);
    field.optional("stopped", outcome.stopped);
    field("outputs", outcome.outputs);
}

void recorded_device_fields(auto& device, const auto& field) {
    field("label", device.label);
    field("name", device.name);
    field("type", device.type);
    field("platform", device.platform);
    field("driver", device.driver);
    field.optional("uuid", device.uuid);
    field.optional("pci", device.pci);
    field.optional("peak_bytes_per_s", device.peak_bytes_per_s);
}

void record_fields(auto& record, const auto& field) {
    field("id", record.id);
    field("name", record.name);
    field("plugin", record.plugin);
    field("size", record.size);
    field("size_unit", record.size_unit);
    field("build", record.build);
    field("settings", record.settings);
    field.optional("tuning", record.tuning);
    field("seed", record.seed);
    field("attempt", record.attempt);
    field.optional("expect_failure", record.expect_failure);
    field.optional("expected", record.expected);
    field.optional("log", record.log);
    field("host", record.host);
    field("started", record.started);
    field("duration_s", record.duration_s);
    field("reproduce", record.reproduce);
}

Json value_json(const Value& value) {
    return std::visit([](const auto& held) { return Json(held); }, value);
}

Value value_from(const Json& json) {
    if (json.is_number_integer()) return json.get<std::int64_t>();
    if (json.is_number()) return json.get<double>();
    return json.is_string() ? json.get<std::string>() : json_text(json);
}

/// Whole nanoseconds are written without a fraction.
void write_whole_numbers(Json& json) {
    for (Json& member : json) {
        if (member.is_array()) write_whole_numbers(member);
        if (!member.is_number_float()) continue;
        const auto number = member.get<double>();
        if (number == std::floor(number) && std::abs(number) < 0x1p53) {
            member = static_cast<std::int64_t>(number);
        }
    }
}

/// Writing and copying JSON recurse, so a damaged file must not choose the depth.
void refuse_deep_nesting(std::string_view text) {
    constexpr int deepest = 100;
    int depth = 0;
    bool in_string = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char character = text[i];
        if (in_string && character == '\\') {
            ++i;
        } else if (character == '"') {
            in_string = !in_string;
        } else if (!in_string) {
            if (character == '[' || character == '{') ++depth;
            if (character == ']' || character == '}') --depth;
            if (depth > deepest) throw std::invalid_argument{"nested too deeply"};
        }
    }
}

}  // namespace

std::string json_text(const Json& value, int indent) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json parse_json(std::string_view text) {
    refuse_deep_nesting(text);
    Json parsed = Json::parse(text, nullptr, false);
    if (parsed.is_discarded()) throw std::invalid_argument{"not valid JSON"};
    return parsed;
}

std::string encode_message(const Json& message) {
    std::string bytes;
    Json::to_cbor(message, bytes);
    return bytes;
}

Json decode_message(std::string_view bytes) {
    return Json::from_cbor(bytes);
}

Json values_json(const Values& values) {
    Json object = Json::object();
    for (const auto& [name, value] : values) object[name] = value_json(value);
    return object;
}

Values values_from(const Json& object) {
    Values values;
    for (const auto& [name, value] : object.get_ref<const Json::object_t&>()) {
        values[name] = value_from(value);
    }
    return values;
}

void to_json(Json& json, const Device& device) {
    device_fields(device, FieldWriter{json});
}

void from_json(const Json& json, Device& device) {
    device_fields(device, FieldReader{json});
}

void to_json(Json& json, const DriverListing& listing) {
    listing_fields(listing, FieldWriter{json});
}

void from_json(const Json& json, DriverListing& listing) {
    listing_fields(listing, FieldReader{json});
}

void to_json(Json& json, const Task& task) {
    task_fields(task, FieldWriter{json});
}

void from_json(const Json& json, Task& task) {
    task_fields(task, FieldReader{json});
}

void to_json(Json& json, const Plugin& plugin) {
    plugin_fields(plugin, FieldWriter{json});
    json["parameters"] = Json::array();
    for (const Parameter& parameter : plugin.parameters) {
        Json entry;
        parameter_fields(parameter, FieldWriter{entry});
        entry["default"] = value_json(parameter.fallback);
        json["parameters"].push_back(std::move(entry));
    }
}

void from_json(const Json& json, Plugin& plugin) {
    plugin_fields(plugin, FieldReader{json});
    for (const Json& entry : json.at("parameters")) {
        Parameter& parameter = plugin.parameters.emplace_back();
        parameter_fields(parameter, FieldReader{entry});
        parameter.fallback = value_from(entry.at("default"));
    }
}

void to_json(Json& json, const Outcome& outcome) {
    outcome_fields(outcome, FieldWriter{json});
    Json& phases = json["phases"] = Json::object();
    for (const Phase& phase : outcome.phases) {
        Json& entry = phases[phase.name];
        const FieldWriter field{entry};
        phase_fields(phase, field);
        field.optional("bytes_per_s", std::round(phase.bytes_per_s()));
        field.optional("items_per_s", std::round(phase.items_per_s()));
        write_whole_numbers(entry);
    }
}

void from_json(const Json& json, Outcome& outcome) {
    outcome.status = choice_from<Status>(json.at("status"));
    outcome_fields(outcome, FieldReader{json});
    const auto phases = json.find("phases");
    if (phases == json.end() || phases->is_null()) return;
    for (const auto& [name, entry] : phases->get_ref<const Json::object_t&>()) {
        Phase& phase = outcome.phases.emplace_back();
        phase.name = name;
        entry.at("median_ns").get_to(phase.median_ns);
        phase_fields(phase, FieldReader{entry});
        const auto impossible = [](double time) { return time < 0 || time > 0x1p63; };
        if (impossible(phase.median_ns) || std::ranges::any_of(phase.samples_ns, impossible)) {
            throw std::invalid_argument{"phase " + name + " has an impossible time"};
        }
    }
}

void to_json(Json& json, const Record& record) {
    json["format"] = results_format;
    record_fields(record, FieldWriter{json});
    recorded_device_fields(record.device, FieldWriter{json["device"]});
    to_json(json, static_cast<const Outcome&>(record));
    for (const Phase& phase : record.phases) {
        const FieldWriter field{json["phases"][phase.name]};
        field.optional("share_of_peak", record.share_of_peak(phase));
        field.optional("kernel_speed_up", record.speed_up_over(phase));
        field.optional("served_from_cache", record.served_from_cache(phase));
    }
}

void from_json(const Json& json, Record& record) {
    json.at("id").get_to(record.id);
    record_fields(record, FieldReader{json});
    recorded_device_fields(record.device, FieldReader{json.at("device")});
    from_json(json, static_cast<Outcome&>(record));
    if (record.name.empty()) record.name = record.plugin;
    if (record.device.label.empty()) {
        record.device.label = record.id.substr(record.id.rfind('/') + 1);
    }
}

}  // namespace runner
