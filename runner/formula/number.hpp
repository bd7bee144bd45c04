// A formula's number as others take it: a double, and every digit where it is whole.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace runner {

__extension__ using Whole = __int128;

/// Up to this, a double holds every whole number.
inline constexpr double last_exact_double = 0x1p53;

struct Number {
    double value = 0;
    std::optional<Whole> exact{};
    /// A whole number lost digits on its way here, so this will do only as a float.
    bool rounded = false;

    static Number of(Whole whole) { return {static_cast<double>(whole), whole}; }

    /// Unless it has a fraction, is rounded, or is far too large for any integer type.
    [[nodiscard]] std::optional<Whole> whole() const;
    /// With every digit, and a whole number without a point.
    [[nodiscard]] std::string text() const;
    /// Why it will not do as a whole number, to follow its text; "" if it is only too large.
    [[nodiscard]] std::string why_not_whole() const;
};

/// How C would take a number, by the way that it is written. A formula has its widest one's.
enum class Spelling : std::uint8_t { integer, single_float, double_float };

Spelling spelling_of(std::string_view number);

/// One number with its sign: as in a config, or a hex float, `0.5f`, `inf` or `nan`. Nothing for
/// text that is no single number; refuses one that is misspelt.
std::optional<Number> parse_number(std::string_view text);

/// How long the number is with which `text` begins; 0 if it begins with none.
std::size_t number_length(std::string_view text);

/// As a literal of C. Only a whole number can be an integer there.
std::string c_literal(const Number& number, Spelling spelling);

}  // namespace runner
