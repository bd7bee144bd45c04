// A recording as a workload in YAML, with its data.
#pragma once

#include "capture/recording.hpp"

namespace runner {

/// Drops the host's changes that no later command sees, and then all that is unused.
void keep_what_launches_see(Recording& recording);

/// Writes the data into `folder`, where the programs have been placed, and returns the config.
/// `remarks` head it.
std::string write_workload(Recording& recording, const fs::path& folder, const std::string& name,
                           const std::vector<std::string>& remarks);

}  // namespace runner
