// Slower, faster, the same, or too noisy to tell. docs/compare.md gives the method.
#pragma once

#include "compare/comparison.hpp"

#include <vector>

namespace runner {

struct CaseHistory {
    std::vector<const Record*> earlier;  ///< The latest last.
    const Record* now;
};

std::vector<PhaseVerdict> judge_phases(const std::vector<CaseHistory>& cases, double threshold);

}  // namespace runner
