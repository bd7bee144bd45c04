// Joins the shards of one run, and their judgements, into one results folder.
#pragma once

#include "results/reading.hpp"

namespace runner {

/// Refuses, with nothing written, a shard of another run, and gaps unless `allow_gaps`.
void merge_shards(const std::vector<std::string>& shards, const fs::path& out, bool allow_gaps,
                  const Warn& warn);

}  // namespace runner
