// An expression's text as numbers, names and signs.
#pragma once

#include "model/description.hpp"

#include <span>
#include <string>
#include <vector>

namespace runner {

using Tokens = std::span<const std::string>;

/// Gives each operator one spelling. Refuses what no expression holds, and unbalanced brackets.
std::vector<std::string> tokens_of(const Written& expression);

/// The position of the bracket that closes the one at `open`.
std::size_t closing_bracket(Tokens tokens, std::size_t open);

/// The runs between those of `signs` that stand outside all brackets, and those signs.
struct Operands {
    std::vector<Tokens> runs;
    std::vector<std::string> signs;
};

Operands split_at(Tokens tokens, const std::vector<std::string>& signs);

/// The names in any text, whether or not it is an expression.
std::vector<std::string> names_in(std::string_view text);

}  // namespace runner
