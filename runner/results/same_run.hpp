// Whether two descriptions are of one run, as resuming and merging need to know.
#pragma once

#include "model/run_info.hpp"

#include <string>
#include <vector>

namespace runner {

/// Each is a sentence that names what differs.
struct RunChanges {
    std::vector<std::string> work;     ///< Plugins, kernels, inputs or the config.
    std::vector<std::string> machine;  ///< Devices, drivers or the runner.
};

RunChanges changes_between(const RunInfo& before, const RunInfo& now);

}  // namespace runner
