#include "loader/descriptor.hpp"

#include "model/failure.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <set>
#include <span>

namespace runner {
namespace {

constexpr std::uint64_t oldest_interface = 2;

// The sizes in that version. Fields added since read as zero for a plugin that lacks them.
constexpr std::size_t first_plugin_size = offsetof(clrunner_plugin, tear_down) + sizeof(void*);
constexpr std::size_t first_parameter_size = offsetof(clrunner_parameter, real) + sizeof(double);

template <class Table>
Table widened(const Table* table, std::size_t least, const char* what) {
    if (table == nullptr) throw Refusal{"its {} is NULL", what};
    if (table->struct_size < least) {
        throw Refusal{"its {} has a struct_size of {}, not {} or more", what, table->struct_size,
                      least};
    }
    Table whole{};
    std::memcpy(&whole, table, std::min<std::size_t>(table->struct_size, sizeof(whole)));
    return whole;
}

std::string text_or_empty(const char* text) {
    return text == nullptr ? "" : text;
}

std::string checked_name(const char* given, const char* what) {
    std::string name = text_or_empty(given);
    if (name.empty() ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
        throw Refusal{"its {} '{}' is not made of lower-case letters, digits and '_'", what, name};
    }
    return name;
}

void read_default(const clrunner_parameter& declared, Parameter& parameter) {
    parameter.fallback = parameter.type == ParameterType::text ? text_or_empty(declared.text) : "";
    if (parameter.type == ParameterType::integer) {
        parameter.min = declared.min;
        parameter.max = declared.max;
        parameter.fallback = declared.integer;
        if ((declared.flags & CLRUNNER_AUTOMATIC) != 0) {
            parameter.fallback = "auto";
        } else if (declared.integer < declared.min || declared.integer > declared.max) {
            throw Refusal{"the default of its parameter {}, {}, is outside {}..{}", parameter.name,
                          declared.integer, declared.min, declared.max};
        }
    } else if (parameter.type == ParameterType::real) {
        if (!std::isfinite(declared.real)) {
            throw Refusal{"the default of its parameter {} is not finite", parameter.name};
        }
        parameter.fallback = declared.real;
    } else if (parameter.type == ParameterType::choice) {
        parameter.choices = split(text_or_empty(declared.text), "|");
        if (parameter.choices.empty()) {
            throw Refusal{"its parameter {} has no choices", parameter.name};
        }
        parameter.fallback = parameter.choices.front();
    }
}

Parameter read_parameter(const clrunner_parameter* table) {
    const clrunner_parameter declared = widened(table, first_parameter_size, "parameter");
    Parameter parameter;
    parameter.name = checked_name(declared.name, "parameter name");
    // Ids list parameters and these settings side by side. Later settings cannot join them, since
    // released plugins may have their names.
    const std::set<std::string> reserved{"cache", "queue", "lead_in", "kernel", "build_options"};
    if (reserved.contains(parameter.name)) {
        throw Refusal{"its parameter {} has the name of a config key", parameter.name};
    }
    if (declared.type < CLRUNNER_INTEGER || declared.type > CLRUNNER_OUTPUT_FILE) {
        throw Refusal{"its parameter {} has the unknown type {}", parameter.name, declared.type};
    }
    parameter.type = static_cast<ParameterType>(declared.type - CLRUNNER_INTEGER);
    parameter.help = text_or_empty(declared.help);
    parameter.tuning = (declared.flags & CLRUNNER_TUNING) != 0;
    read_default(declared, parameter);
    return parameter;
}

}  // namespace

LoadedPlugin read_descriptor(const clrunner_plugin* table) {
    if (table != nullptr && table->interface_version > CLRUNNER_INTERFACE_VERSION) {
        throw Refusal{"it needs plugin interface version {}, and this runner has version {}",
                      table->interface_version, CLRUNNER_INTERFACE_VERSION};
    }
    const clrunner_plugin calls = widened(table, first_plugin_size, "descriptor");
    if (calls.interface_version == 0) throw Refusal{"its interface_version is not set"};
    if (calls.interface_version < oldest_interface) {
        throw Refusal{
            "it was built for plugin interface version {}, whose buffers have no guards; build it "
            "again",
            calls.interface_version};
    }
    for (const auto& [name, present] : {std::pair{"set_up", calls.set_up != nullptr},
                                        {"poison", calls.poison != nullptr},
                                        {"run", calls.run != nullptr},
                                        {"verify", calls.verify != nullptr},
                                        {"tear_down", calls.tear_down != nullptr}}) {
        if (!present) throw Refusal{"it has no {} function", name};
    }
    Workload plugin;
    plugin.name = checked_name(calls.name, "name");
    plugin.summary = text_or_empty(calls.summary);
    plugin.size_unit = text_or_empty(calls.size_unit);
    plugin.default_sizes = text_or_empty(calls.default_sizes);
    plugin.size_in_bytes = (calls.flags & CLRUNNER_SIZE_IN_BYTES) != 0;
    if (calls.parameter_count > 0 && calls.parameters == nullptr) {
        throw Refusal{"its list of {} parameters is NULL", calls.parameter_count};
    }
    for (const clrunner_parameter* declared : std::span{calls.parameters, calls.parameter_count}) {
        Parameter parameter = read_parameter(declared);
        if (plugin.parameter(parameter.name) != nullptr) {
            throw Refusal{"it declares the parameter {} twice", parameter.name};
        }
        plugin.parameters.push_back(std::move(parameter));
    }
    return {std::move(plugin), calls};
}

}  // namespace runner
