// An open device, kept from case to case.
#pragma once

#include "model/task.hpp"
#include "opencl/builder.hpp"
#include "opencl/timeline.hpp"

#include <map>

namespace runner {

class Session {
public:
    explicit Session(const Device& listed);

    /// Skips the case if the device has no such queue.
    Timeline& timeline(Queue kind);

    [[nodiscard]] const Device& device() const { return device_; }
    [[nodiscard]] const cl::Device& handle() const { return handle_; }
    [[nodiscard]] const cl::Context& context() const { return context_; }
    Builder& builder() { return builder_; }

private:
    Device device_;
    cl::Device handle_;
    cl::Context context_;
    Builder builder_;
    std::map<Queue, Timeline> timelines_;
};

}  // namespace runner
