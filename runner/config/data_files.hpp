// Checks on the files that cases read and write, made before the first case runs.
#pragma once

#include "model/case.hpp"

#include <string>
#include <vector>

namespace runner {

/// Refuses a file that is missing, a folder, a device, unreadable or empty.
void check_input(const std::string& path);

/// Where any process of the run can read a checked input, as often as it likes. A pipe is copied.
std::string lasting_input(const std::string& path);

/// Refuses a place where no file can be written.
void check_output(const std::string& path);

/// Refuses an output that two cases share, or that the run also reads.
void check_outputs_apart(const std::vector<Case>& cases, const std::vector<std::string>& configs);

}  // namespace runner
