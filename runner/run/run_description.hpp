// What run.json is to say of a matrix.
#pragma once

#include "config/matrix.hpp"
#include "model/run_info.hpp"
#include "run/run_files.hpp"

namespace runner {

/// Describes the whole matrix, before it is sharded.
RunInfo describe_run(const Matrix& matrix, RunFiles& files);

}  // namespace runner
