// Opens a plugin's library and reads what it declares.
#pragma once

#include "model/workload.hpp"

#include <clrunner/abi.h>

#include <string>

namespace runner {

struct LoadedPlugin {
    Workload description;
    clrunner_plugin calls;
};

/// Refuses, with the cause, a file that is no plugin for this runner. Nothing is ever unloaded.
const LoadedPlugin& load_plugin(const std::string& path);

}  // namespace runner
