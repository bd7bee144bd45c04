// A formula's text as numbers, names and signs.
#pragma once

#include "model/written.hpp"

#include <vector>

namespace runner {

struct Token {
    std::string_view text;
    std::size_t at;
};

/// They point into the formula. Refuses what no formula holds, and unbalanced brackets.
std::vector<Token> tokens_of(const Written& formula);

}  // namespace runner
