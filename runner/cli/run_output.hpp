// What a run prints on standard output.
#pragma once

#include "compare/comparison.hpp"
#include "results/tally.hpp"

#include <optional>
#include <vector>

namespace runner {

struct RunEnding {
    fs::path folder;
    std::uint64_t not_run = 0;
    std::optional<Comparison> comparison{};
};

/// Prints the whole folder, earlier attempts at the run included, and returns its counts.
Tally print_run(const RunEnding& ending, bool json);

void print_case_list(const std::vector<Case>& cases, bool json, bool quiet);

}  // namespace runner
