// Many runs, in the order in which they started.
#pragma once

#include "results/reading.hpp"

#include <string>
#include <vector>

namespace runner {

struct DatedFolder {
    std::string folder;
    std::string started;
};

/// The oldest first. A folder that is named twice counts once, and a stub not at all.
std::vector<DatedFolder> in_time_order(const std::vector<std::string>& folders, const Warn& warn);

/// The runs in a folder of results folders, likewise. One that cannot be read is named and passed
/// over.
std::vector<DatedFolder> nights_in(const fs::path& folder, const Warn& warn);

}  // namespace runner
