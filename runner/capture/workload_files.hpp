// A recording as a workload in YAML, with its data.
#pragma once

#include "capture/recording.hpp"

namespace runner {

/// Drops the host's changes that no later command sees, and then all that is unused.
void keep_what_launches_see(Recording& recording);

struct CapturedJob {
    Description workload;
    std::string build_options;
    std::vector<std::string> signatures;
};

/// Writes the data into `folder`, where the programs have been placed. Its paths start there.
CapturedJob describe_recording(Recording& recording, const fs::path& folder);

}  // namespace runner
