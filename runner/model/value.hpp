// The value of a setting or a parameter.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <map>
#include <string>
#include <variant>

namespace runner {

using Value = std::variant<std::int64_t, double, std::string>;
using Values = std::map<std::string, Value>;
using TextMap = std::map<std::string, std::string>;

inline std::string to_text(const Value& value) {
    return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

/// As `to_text`, but a float reads back as one: 4.0 keeps its point.
inline std::string as_typed(const Value& value) {
    const std::string text = to_text(value);
    const bool looks_whole = text.find_first_not_of("-0123456789") == std::string::npos;
    return text + (looks_whole && std::holds_alternative<double>(value) ? ".0" : "");
}

}  // namespace runner
