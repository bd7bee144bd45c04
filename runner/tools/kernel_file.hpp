// Has a driver say what the kernels of someone's file take.
#pragma once

#include "config/draft.hpp"
#include "model/device.hpp"

namespace runner {

/// Refuses a file that does not build, even with a guess for each name that it lacks. Relative -I
/// folders start at the working directory.
KernelFile inspect_kernel_file(const std::string& path, const std::string& build_options,
                               const Device& device);

}  // namespace runner
