// Steps that repeat, as loops.
#pragma once

#include "model/description.hpp"

namespace runner {

/// None of the steps is a loop.
std::vector<StepSpec> folded_into_loops(const std::vector<StepSpec>& steps);

}  // namespace runner
