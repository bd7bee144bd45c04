// `--baseline`: judges a run as it ends, and measures each suspect again before it is blamed. A
// suspect is a case that looks slower than in the earlier runs.
#pragma once

#include "compare/comparison.hpp"
#include "experiments/campaign.hpp"

#include <vector>

namespace runner {

/// `earlier` is not empty. If the run is `narrowed`, cases that it leaves out have not vanished.
Comparison judge_with_retests(Campaign& campaign, const std::vector<Case>& cases, bool narrowed,
                              std::vector<Run> earlier, double threshold_percent);

}  // namespace runner
