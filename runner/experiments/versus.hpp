// Measures the sides of a contest in turns, and judges each against the first.
#pragma once

#include "supervisor/workers.hpp"

namespace runner {

inline constexpr double default_versus_threshold_percent = 1;

/// A record for each side, in their order. `effort` scales the time that it may take.
std::vector<Record> measure_versus(Workers& workers, const std::vector<const Case*>& sides,
                                   double threshold_percent, double effort = 1);

}  // namespace runner
