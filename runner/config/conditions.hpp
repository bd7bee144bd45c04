// `where`: the cases that a matrix keeps, and the configurations that a search may try.
#pragma once

#include "described/expression.hpp"
#include "model/case.hpp"

#include <functional>

namespace runner {

/// Of a case's size and params.
bool meets(const std::vector<Written>& conditions, const Case& test_case);

/// Above this many combinations, a random sample of as many stands for them.
inline constexpr std::uint64_t most_combinations = 2'000'000;

struct Enumerated {
    double combinations = 1;
    std::uint64_t visited = 0;
};

/// Calls `keep` with each valid configuration of a tuned case, as a position on each axis, until it
/// returns false.
Enumerated for_each_configuration(
    const Case& test_case, const std::function<bool(const std::vector<std::uint32_t>&)>& keep);

/// NaN for text.
double as_number(const Value& value);

}  // namespace runner
