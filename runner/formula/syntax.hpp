// A formula's text as a tree. No name in it has been looked up.
#pragma once

#include "model/written.hpp"

#include <cstdint>
#include <vector>

namespace runner {

enum class Operator : std::uint8_t {
    add,
    subtract,
    multiply,
    divide,
    floor_divide,
    remainder,
    power,
    shift_left,
    shift_right,
    bit_and,
    bit_or,
    bit_xor,
    less,
    less_equal,
    greater,
    greater_equal,
    equal,
    not_equal,
    both,
    either,
    min,
    max,
    // Those of one operand.
    negate,
    logical_not,
    invert,
    abs,
    floor,
    ceil,
    round,
    is_nan
};

constexpr bool is_comparison(Operator sign) {
    return sign >= Operator::less && sign <= Operator::not_equal;
}

struct Syntax {
    enum class Kind : std::uint8_t {
        number,
        name,
        call,
        read,  ///< `text[operand]`, and then perhaps `.field` or `.field[operand]`.
        unary,
        binary,
        comparisons,  ///< One fewer than its operands, as in `a <= b < c`.
        choice
    };

    Kind kind;
    std::size_t at;  ///< In the formula's text.
    std::string text{};
    std::vector<Syntax> operands{};
    std::vector<Operator> operators{};
    std::string field{};
};

/// Refuses at the character that is at fault.
Syntax parse_formula(const Written& formula);

/// The names in any text, whether or not it is a formula, but for those of fields.
std::vector<std::string> names_in(std::string_view text);

/// For a formula of whole numbers, variables of 64 bits, + - * and shifts.
std::string as_c(const Syntax& formula);

}  // namespace runner
