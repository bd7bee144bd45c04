// Checks on the files that cases read and write, made before the first case runs.
#pragma once

#include "model/case.hpp"

#include <string>
#include <vector>

namespace runner {

/// Refuses a file that is missing, a folder, unreadable, empty or a NumPy array.
void check_input(const std::string& path);

/// Refuses a place where no file can be written.
void check_output(const std::string& path);

/// Refuses an output that two cases share, or that the run also reads.
void check_outputs_apart(const std::vector<Case>& cases, const std::vector<std::string>& configs);

}  // namespace runner
