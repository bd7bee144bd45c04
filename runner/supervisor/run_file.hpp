// What run.json says of a run, and whether a folder's run may be continued.
#pragma once

#include "config/matrix.hpp"
#include "json/json.hpp"

namespace runner {

/// Describes the whole matrix, before it is sharded.
Json describe_run(const Matrix& matrix, const Inventory& inventory);

/// Refuses, naming what changed, unless `now` is the run that `earlier` began.
void check_same_run(const Json& earlier, const Json& now, const std::string& folder);

}  // namespace runner
