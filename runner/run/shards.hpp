// Splits a run between machines.
#pragma once

#include "model/run_info.hpp"

#include <string>
#include <vector>

namespace runner {

/// "I/N"
Shard parse_shard(const std::string& text);

/// A rough number of seconds, from the case alone, so that every node reckons alike.
double estimated_cost(const Case& test_case);

/// This shard's cases, in their order. Shards are about equal in cost.
std::vector<Case> take_shard(std::vector<Case> cases, Shard shard);

}  // namespace runner
