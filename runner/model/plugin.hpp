// What a plugin declares, as plain values. A described workload declares the same.
#pragma once

#include "model/choices.hpp"
#include "model/description.hpp"
#include "model/value.hpp"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace runner {

struct Parameter {
    std::string name;
    std::string help;
    ParameterType type = ParameterType::integer;
    Value fallback;  ///< "auto" for an integer that the plugin settles itself.
    std::vector<std::string> choices;
    std::int64_t min = 0;
    std::int64_t max = 0;
    bool tuning = false;

    [[nodiscard]] bool is_file() const {
        return type == ParameterType::input || type == ParameterType::output;
    }
};

struct Plugin {
    std::string name;
    std::string summary;
    std::string path;
    std::string size_unit;
    std::string default_sizes;
    bool size_in_bytes = false;
    std::vector<Parameter> parameters;
    std::shared_ptr<const Description> description{};  ///< In place of a `path`.

    [[nodiscard]] const Parameter* parameter(std::string_view wanted) const;
    /// Tells it from any other.
    [[nodiscard]] std::string identity() const {
        return description ? description->digest + description->folder : path;
    }
    /// Every parameter's value: those asked for, and the defaults of the rest.
    [[nodiscard]] Values with_defaults(Values asked) const;
};

/// Where a plugin's kernels and modules lie: NAME.kernels beside NAME.so.
std::string kernel_folder(const std::string& plugin_path);

}  // namespace runner
