// Compares a run with earlier ones as it ends. A case that looks slower is a suspect, and is
// measured again before it is blamed.
#pragma once

#include "judge/comparison.hpp"
#include "run/schedule.hpp"

namespace runner {

/// What the earlier runs are.
enum class Baseline : std::uint8_t {
    whole,
    wider,     ///< They have cases that this run was told to leave out.
    accepted,  ///< A history's nights at the accepted levels. Only times are compared.
};

/// `earlier` is not empty.
Comparison compare_with_retests(const RunLog& log, Schedule& schedule,
                                const std::vector<Case>& cases, std::vector<Run> earlier,
                                Baseline baseline);

}  // namespace runner
