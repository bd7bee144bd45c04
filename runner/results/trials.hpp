// The files that tuning adds to a results folder.
#pragma once

#include "results/reading.hpp"

namespace runner {

inline constexpr const char* trials_file = "trials.jsonl";
inline constexpr const char* best_file = "best.yaml";

/// None if the folder has no such file. A damaged line is named and left out.
std::vector<Trial> read_trials(const fs::path& folder, const Warn& warn);

/// They are on disk when this returns.
void append_trials(const fs::path& folder, std::span<const Trial> trials);

/// From the records, if any of them has a winner.
void write_best(const fs::path& folder);

}  // namespace runner
