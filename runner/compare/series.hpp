// One phase of one case over several runs, and how much it differs between them by chance.
#pragma once

#include <vector>

#include "compare/verdicts.hpp"

namespace runner {

/// Times are logarithms of medians.
struct Series {
    const Record* record;
    const Phase* phase;
    std::vector<double> old{};
    std::vector<double> attempts{};  ///< Of the new run; the one that counts is last.
    double deviation = 0;  ///< What is expected between runs, by all but `old`'s own spread.
};

/// Weighs a series' `deviation` against its own earlier runs, in degrees of freedom.
inline constexpr double prior_weight = 8;

/// Of the phases that passed now and in some earlier run.
std::vector<Series> gather_series(const std::vector<CaseHistory>& cases);

}  // namespace runner
