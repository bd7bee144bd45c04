// Puts a recording's sources, modules and headers into a folder.
#pragma once

#include "capture/recording.hpp"

namespace runner {

/// Each unit's file and -I folders are then relative to `folder`, and the unit that has the kernels
/// comes first. Returns what will not work elsewhere.
std::vector<std::string> place_programs(Recording& recording, const fs::path& folder);

}  // namespace runner
