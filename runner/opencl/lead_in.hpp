// An untimed kernel to run just before timed ones. NVIDIA's driver hands over held commands only
// once they are let go, and an idle GPU notes a kernel's start before the rest of it has arrived.
// While the lead-in runs, all of them arrive.
#pragma once

#include "opencl/builder.hpp"

namespace runner {

class LeadInKernel {
public:
    LeadInKernel(const cl::Context& context, Builder& builder);

    [[nodiscard]] cl_kernel handle() const { return kernel_(); }

private:
    cl::Buffer value_;
    cl::Kernel kernel_;
};

}  // namespace runner
