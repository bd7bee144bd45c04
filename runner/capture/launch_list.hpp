// A program's launches, for people to choose from.
#pragma once

#include "capture/recording.hpp"

namespace runner {

/// A line for each run of equal launches, numbered among those of `kernel` unless that is empty. If
/// that takes more than `most_lines`, a line for each kernel.
std::string launch_list(const Recording& recording, const std::string& kernel,
                        std::size_t most_lines);

/// A sentence for each run of launches that are left out for one reason.
std::vector<std::string> left_out_sentences(const Recording& recording);

/// "launch 3", "launches 3..7"
std::string launches_text(std::uint64_t first, std::uint64_t last);

}  // namespace runner
