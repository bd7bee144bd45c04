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

}  // namespace runner
