// What a kernel may ask of its device. These take plain handles, because releasing a kernel while
// commands are held back is undefined.
#pragma once

#include <clrunner/opencl.hpp>

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>

namespace runner {

std::string kernel_name(cl_kernel kernel);

std::uint64_t private_bytes(cl_kernel kernel, const cl::Device& device);

/// Its `reqd_work_group_size`.
std::optional<std::array<std::size_t, 3>> required_work_group(cl_kernel kernel,
                                                              const cl::Device& device);

std::size_t items_in(std::span<const std::size_t> group);

std::size_t reported_group_limit(cl_kernel kernel, const cl::Device& device);

/// The most work-items that a one-dimensional group of each of the kernels may have.
std::uint64_t largest_work_group(std::span<const cl_kernel> kernels, const cl::Device& device);

/// The size that one of the kernels requires, or else the nearest to `wanted` that suits them all
/// and divides `global`.
std::uint64_t fitting_work_group(std::span<const cl_kernel> kernels, const cl::Device& device,
                                 std::uint64_t wanted, std::uint64_t global);

/// Skips the case if the work-group is not the one required, or if it or its local memory is too
/// large for the device. `local` is empty where the driver picks. Returns the bytes of local
/// memory.
std::uint64_t skip_unless_launchable(cl_kernel kernel, const cl::Device& device,
                                     std::span<const std::size_t> local);

/// After the driver has refused a launch: skips the case if a limit explains that. Drivers often
/// run launches past these limits, as NVIDIA's does with groups of over 256. `buffers` are by
/// argument.
void skip_if_past_a_limit(cl_kernel kernel, const cl::Device& device,
                          std::span<const std::size_t> local,
                          const std::map<cl_uint, cl_mem>& buffers);

}  // namespace runner
