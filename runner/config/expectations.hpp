// Files of known failures, flakes and skips.
#pragma once

#include "model/case.hpp"

#include <span>

namespace runner {

/// Gives each case the first entry of its job's `expectations` that matches its id, or else the
/// job's `expect_failure`. Returns a sentence for each entry that counts for no case.
std::vector<std::string> apply_expectations(std::span<Case> cases);

}  // namespace runner
