// Joins the shards of one run into one results folder.
#pragma once

#include "results/reading.hpp"

#include <string>
#include <vector>

namespace runner {

struct Merged {
    std::vector<std::string> gaps;  ///< Shards that are missing or unfinished.
    bool lacks_driver = false;
};

/// Refuses, with nothing written, a shard of another run, and gaps unless `allow_gaps`.
Merged merge_shards(const std::vector<std::string>& shards, const fs::path& out, bool allow_gaps,
                    const Warn& warn);

}  // namespace runner
