// What a run prints on standard output.
#pragma once

#include "experiments/run.hpp"

#include <vector>

namespace runner {

/// Prints the whole folder, earlier attempts at the run included, and returns the exit code.
int print_run(const RunEnding& ending, bool json, bool verbose);

void print_case_list(const std::vector<Case>& cases, bool json, bool quiet);

}  // namespace runner
