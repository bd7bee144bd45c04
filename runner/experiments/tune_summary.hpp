// What a search's trials add up to.
#pragma once

#include "model/case.hpp"

namespace runner {

/// Those that passed, the fastest first.
std::vector<const Trial*> ranked_trials(const std::vector<Trial>& trials);

/// Of trials that all failed: one of the commonest kind, and how many there are of it.
std::pair<const Trial*, std::size_t> commonest_failure(const std::vector<Trial>& trials);

/// `winner` may be null.
TuneSummary summary_of(const std::vector<Trial>& trials, const Trial* winner,
                       const std::vector<const Trial*>& tied);

/// An entry of `jobs` that runs the winner from any working directory.
std::string best_job(const Case& winner, const TunedValues& values);

}  // namespace runner
