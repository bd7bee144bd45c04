#include "opencl/lead_in.hpp"

#include "model/failure.hpp"
#include "system/host.hpp"

namespace runner {

LeadInKernel::LeadInKernel(const cl::Context& context, Builder& builder) {
    try {
        kernel_ = builder.program({.folder = data_folder() / "kernels", .file = "lead_in.cl"})
                      .kernel("spin");
    } catch (CaseFailure& failure) {
        failure.reason += "\nSet lead_in: none to time kernels without it";
        throw;
    }
    float first = 0;
    value_ = {context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof(first), &first};
    kernel_.setArg(0, value_);
}

}  // namespace runner
