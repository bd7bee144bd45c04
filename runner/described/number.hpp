// A number of a workload: a double, and all 64 bits where it was written as an integer.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace runner {

__extension__ using Whole = __int128;

struct Number {
    double value = 0;
    std::optional<Whole> exact{};

    /// Unless it has a fraction, or is far too large for any integer type.
    [[nodiscard]] std::optional<Whole> whole() const;
    /// With every digit, and a whole number without a point.
    [[nodiscard]] std::string text() const;
};

/// One number with its sign: as in a config, or a hex float, `inf` or `nan`. Nothing for text that
/// is no single number; refuses one that is misspelt.
std::optional<Number> parse_number(std::string_view text);

/// How long the number is with which `text` begins; 0 if it begins with none.
std::size_t number_length(std::string_view text);

}  // namespace runner
