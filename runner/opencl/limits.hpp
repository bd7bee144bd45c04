// What a kernel may ask of its device.
#pragma once

#include <clrunner/opencl.hpp>

#include <span>

namespace runner {

/// Skips the case if the work-group, or the local memory that its arguments take, is too large.
/// `local` is empty where the driver picks.
void skip_unless_launchable(const cl::Kernel& kernel, const cl::Device& device,
                            std::span<const std::size_t> local);

}  // namespace runner
