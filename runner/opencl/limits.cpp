#include "opencl/limits.hpp"

#include "model/failure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace runner {
namespace {

template <class T = std::size_t>
T group_info(cl_kernel kernel, const cl::Device& device, cl_kernel_work_group_info query) {
    T value{};
    const cl_int code =
        clGetKernelWorkGroupInfo(kernel, device(), query, sizeof(value), &value, nullptr);
    if (code != CL_SUCCESS) throw cl::Error{code, "clGetKernelWorkGroupInfo"};
    return value;
}

void require(cl_kernel kernel, std::uint64_t needed, std::uint64_t limit, const char* what) {
    if (needed <= limit) return;
    throw CaseFailure{Status::skipped,
                      "kernel {} needs {} {}, and the device allows it {}",
                      kernel_name(kernel),
                      needed,
                      what,
                      limit};
}

}  // namespace

std::size_t items_in(std::span<const std::size_t> group) {
    return std::reduce(group.begin(), group.end(), std::size_t{1}, std::multiplies{});
}

std::size_t reported_group_limit(cl_kernel kernel, const cl::Device& device) {
    return group_info(kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
}

std::string kernel_name(cl_kernel kernel) {
    std::array<char, 4096> name{};
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size() - 1, name.data(), nullptr);
    return name.data();
}

std::optional<std::array<std::size_t, 3>> required_work_group(cl_kernel kernel,
                                                              const cl::Device& device) {
    const auto size =
        group_info<std::array<std::size_t, 3>>(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    return std::ranges::min(size) == 0 ? std::nullopt : std::optional{size};
}

std::uint64_t largest_work_group(std::span<const cl_kernel> kernels, const cl::Device& device) {
    std::size_t limit = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0);
    for (cl_kernel kernel : kernels) {
        limit = std::min(limit, reported_group_limit(kernel, device));
    }
    return limit;
}

std::uint64_t fitting_work_group(std::span<const cl_kernel> kernels, const cl::Device& device,
                                 std::uint64_t wanted, std::uint64_t global) {
    std::size_t multiple = 1;
    for (cl_kernel kernel : kernels) {
        if (const auto required = required_work_group(kernel, device)) return required->front();
        multiple = std::max(
            multiple, group_info(kernel, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE));
    }
    std::uint64_t fitting =
        std::max<std::uint64_t>(std::min(wanted, largest_work_group(kernels, device)), 1);
    if (fitting > multiple) fitting -= fitting % multiple;
    while (global % fitting != 0) --fitting;
    return fitting;
}

std::uint64_t private_bytes(cl_kernel kernel, const cl::Device& device) {
    return group_info<cl_ulong>(kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE);
}

std::uint64_t skip_unless_launchable(cl_kernel kernel, const cl::Device& device,
                                     std::span<const std::size_t> local) {
    std::array<std::size_t, 3> group{1, 1, 1};
    std::ranges::copy(local, group.begin());
    const auto required = required_work_group(kernel, device);
    if (required && !local.empty() && group != *required) {
        throw CaseFailure{Status::skipped,
                          "kernel {} has reqd_work_group_size({}), and the work-group is ({})",
                          kernel_name(kernel), fmt::join(*required, ", "), fmt::join(group, ", ")};
    }
    const auto extents = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
    for (std::size_t i = 0; i < local.size(); ++i) {
        require(kernel, local[i], extents.at(i), "work-items along one side of a group");
    }
    require(kernel, items_in(local), device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
            "work-items in a group");
    const auto local_bytes = group_info<cl_ulong>(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE);
    require(kernel, local_bytes, device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
            "bytes of local memory");
    return local_bytes;
}

void skip_if_past_a_limit(cl_kernel kernel, const cl::Device& device,
                          std::span<const std::size_t> local,
                          const std::map<cl_uint, cl_mem>& buffers) {
    std::uint64_t constant_bytes = 0;
    std::uint64_t constant_arguments = 0;
    for (const auto& [index, buffer] : buffers) {
        cl_kernel_arg_address_qualifier space = 0;
        clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof(space), &space,
                           nullptr);
        if (space != CL_KERNEL_ARG_ADDRESS_CONSTANT || buffer == nullptr) continue;
        constant_bytes += cl::Buffer{buffer, true}.getInfo<CL_MEM_SIZE>();
        ++constant_arguments;
    }
    if (constant_arguments > 0) {
        require(kernel, constant_bytes, device.getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>(),
                "bytes of constant memory");
        require(kernel, constant_arguments, device.getInfo<CL_DEVICE_MAX_CONSTANT_ARGS>(),
                "constant arguments");
    }
    require(kernel, items_in(local), reported_group_limit(kernel, device), "work-items in a group");
}

}  // namespace runner
