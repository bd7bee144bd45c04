// Splits a run between machines.
#pragma once

#include "model/case.hpp"

#include <string>
#include <vector>

namespace runner {

struct ShardChoice {
    std::uint64_t index = 1;  ///< From 1.
    std::uint64_t count = 1;
};

/// "I/N"
ShardChoice parse_shard(const std::string& text);

/// A rough number of seconds, from the case alone, so that every node reckons alike.
double estimated_cost(const Case& which);

/// This shard's cases, in their order. Shards are about equal in cost.
std::vector<Case> take_shard(std::vector<Case> cases, ShardChoice shard);

}  // namespace runner
