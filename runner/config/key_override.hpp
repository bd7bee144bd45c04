// `--set a.b.c=VALUE`: one value within a job's `workload` or `tune`, with the rest left as it is.
#pragma once

#include "config/node.hpp"

#include <span>

namespace runner {

/// A copy of `node` that has `value` at `path`. A map gains the keys that it lacks, and an item of
/// a list goes by its number, from 0. `node` may be null.
NodePtr with_value_at(const NodePtr& node, std::span<const std::string> path, const NodePtr& value);

}  // namespace runner
