// Reads `tune` and `where`.
#pragma once

#include "config/axes.hpp"

namespace runner {

/// The job as far as its workload's params go: with those of `tune` among them.
JobSpec with_tuned_params(JobSpec spec);

/// Moves what is tuned from `axes` into the job. Returns the conditions that are left for the
/// matrix.
std::vector<Written> read_tuning(const JobSpec& spec, Axes& axes, Job& job);

/// The names in the job's conditions, which count as used.
std::set<std::string> names_in_conditions(const JobSpec& spec);

}  // namespace runner
