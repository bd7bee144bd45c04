#include "opencl/session.hpp"

#include "model/error.hpp"
#include "opencl/devices.hpp"

namespace runner {

Session::Session(const Device& listed)
    : device_{listed},
      handle_{open_device(listed)},
      context_{handle_},
      builder_{context_, handle_, listed} {}

Timeline& Session::timeline(Queue kind) {
    if (const auto open = timelines_.find(kind); open != timelines_.end()) return open->second;
    const bool out_of_order = kind == Queue::out_of_order;
    cl_command_queue_properties properties = CL_QUEUE_PROFILING_ENABLE;
    if (out_of_order) properties |= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    if ((handle_.getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & properties) != properties) {
        throw CaseFailure{Status::skipped, "the device has no {} queue with profiling",
                          name_of(kind)};
    }
    const cl::CommandQueue queue{context_, handle_, properties};
    return timelines_.try_emplace(kind, context_, queue, out_of_order).first->second;
}

cl_kernel Session::lead_in(LeadIn asked) {
    const bool spin = asked == LeadIn::automatic ? device_.type == "gpu" : asked == LeadIn::spin;
    if (!spin) return nullptr;
    if (!lead_in_) lead_in_.emplace(context_, builder_);
    return lead_in_->handle();
}

}  // namespace runner
