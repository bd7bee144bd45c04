// What a run prints on standard output.
#pragma once

#include "run/run.hpp"

#include <vector>

namespace runner {

/// Prints the whole folder, earlier attempts at the run included.
void print_run(const RunEnding& ending, bool json, bool verbose);

/// The last lines of that.
void print_summary(const fs::path& folder, const Judgement& judgement, const Tally& tally);

void print_case_list(const std::vector<Case>& cases, bool json, bool quiet);

}  // namespace runner
