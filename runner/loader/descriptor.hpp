// Holds a plugin's C table to the interface's rules.
#pragma once

#include "loader/library.hpp"

namespace runner {

/// Refuses a table that breaks a rule, naming the rule.
LoadedPlugin read_descriptor(const clrunner_plugin* table);

}  // namespace runner
