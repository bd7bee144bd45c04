// Sets two devices side by side on the same cases.
#pragma once

#include "results/reading.hpp"

#include <string>
#include <vector>

namespace runner {

/// Keeps one device on each side, and takes its label out of the ids. A label may be left empty
/// where the runs leave no doubt.
void pair_devices(std::vector<Run>& old, Run& now, std::string old_label, std::string new_label);

}  // namespace runner
