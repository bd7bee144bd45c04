// What else changed between two runs, and so might explain a verdict.
#pragma once

#include "compare/verdicts.hpp"

#include <string>
#include <vector>

namespace runner {

std::vector<std::string> environment_changes(const Run& before, const Run& now,
                                             const std::vector<CaseHistory>& cases);

}  // namespace runner
