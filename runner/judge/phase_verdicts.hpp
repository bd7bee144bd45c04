// Slower, faster, the same, or too noisy to tell. docs/compare.md gives the method.
#pragma once

#include "judge/comparison.hpp"

#include <span>
#include <vector>

namespace runner {

struct CaseHistory {
    std::vector<const Record*> earlier;  ///< The latest last.
    std::vector<std::size_t> runs;       ///< Which run each of those is of.
    const Record* now;
    std::span<const Record> repeats{};  ///< Attempts before `now`, in its run, that passed too.
};

std::vector<PhaseVerdict> judge_phases(const std::vector<CaseHistory>& cases, double threshold);

}  // namespace runner
