// What an exported program is to expect of its reads.
#pragma once

#include "capture/recording.hpp"

namespace runner {

/// Drops what the runner did for its own ends: its own launches, and all on buffers that no launch
/// comes near.
void keep_what_the_case_did(Recording& recording);

/// From a run of the same case that passed, read by read for as long as the two agree in what they
/// read. Unless `every_read`, only what the workload itself expects is taken.
void expect_as_in(const Recording& good, bool every_read, Recording& recording);

/// Sets the tolerance of the checks that came from another run, once the buffers have their types.
/// Returns how the first read that fails its check differs, or "" if none does. `must_fail` makes
/// the last float check exact if nothing else would show the failure.
std::string settle_checks(Recording& recording, bool must_fail);

}  // namespace runner
