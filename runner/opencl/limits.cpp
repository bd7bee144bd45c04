#include "opencl/limits.hpp"

#include "model/error.hpp"

namespace runner {

void skip_unless_launchable(const cl::Kernel& kernel, const cl::Device& device,
                            std::span<const std::size_t> local) {
    const auto require = [&](std::uint64_t needed, std::uint64_t limit, const char* what) {
        if (needed <= limit) return;
        throw CaseFailure{Status::skipped,
                          "kernel {} needs {} {}, and the device allows it {}",
                          kernel.getInfo<CL_KERNEL_FUNCTION_NAME>(),
                          needed,
                          what,
                          limit};
    };
    const auto extents = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
    std::uint64_t items = 1;
    for (std::size_t i = 0; i < local.size(); ++i) {
        require(local[i], extents.at(i), "work-items along one side of a group");
        items *= local[i];
    }
    require(items, kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device),
            "work-items in a group");
    require(kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device),
            device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(), "bytes of local memory");
}

}  // namespace runner
