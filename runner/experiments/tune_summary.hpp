// What a search's trials add up to.
#pragma once

#include "experiments/tune_final.hpp"

#include <deque>

namespace runner {

/// Those that passed, the fastest first.
std::vector<const Trial*> ranked_trials(const std::deque<Trial>& trials);

/// Of trials that all failed: one of the commonest kind, and how many there are of it.
std::pair<const Trial*, std::size_t> commonest_failure(const std::deque<Trial>& trials);

/// The final may have no winner.
TuneSummary summary_of(const std::deque<Trial>& trials, const Final& final);

/// An entry of `jobs` that runs the winner from any working directory.
std::string best_job(const Case& winner, const TunedValues& values);

}  // namespace runner
