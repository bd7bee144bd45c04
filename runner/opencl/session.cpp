#include "opencl/session.hpp"

#include "model/failure.hpp"
#include "opencl/devices.hpp"

namespace runner {

Session::Session(const Device& listed)
    : device_{listed},
      handle_{open_device(listed)},
      context_{handle_},
      builder_{context_, handle_, listed},
      pins_{listed.type == DeviceType::cpu ? listed.compute_units : 0} {}

Timeline& Session::timeline(Queue kind) {
    if (const auto open = timelines_.find(kind); open != timelines_.end()) return open->second;
    const bool out_of_order = kind == Queue::out_of_order;
    cl_command_queue_properties properties = CL_QUEUE_PROFILING_ENABLE;
    if (out_of_order) properties |= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    if ((handle_.getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & properties) != properties) {
        throw CaseFailure{Status::skipped, "the device has no {} queue with profiling",
                          name_of(kind)};
    }
    const bool holds_back = !quirks().runs_at_once;
    return timelines_.try_emplace(kind, context_, handle_, properties, holds_back).first->second;
}

const DriverQuirks& Session::quirks() {
    return quirks_ ? *quirks_ : quirks_.emplace(find_quirks(context_, handle_));
}

const KernelQuirks& Session::kernel_quirks() {
    return kernel_quirks_ ? *kernel_quirks_ : kernel_quirks_.emplace(find_kernel_quirks(*this));
}

PhaseClock Session::clock(ClockChoice asked) {
    if (asked == ClockChoice::host) return PhaseClock::host;
    if (quirks().false_timestamps.empty()) return PhaseClock::device;
    if (asked == ClockChoice::automatic) return PhaseClock::host;
    throw CaseFailure{Status::error,
                      "clGetEventProfilingInfo gives impossible timestamps: {}; set clock: host",
                      quirks().false_timestamps};
}

std::uint64_t Session::place_threads(Affinity asked) {
    if (asked == Affinity::apart) return pins_.pin();
    pins_.unpin();
    return 0;
}

cl_kernel Session::lead_in(LeadIn asked) {
    const bool spin =
        asked == LeadIn::automatic ? device_.type == DeviceType::gpu : asked == LeadIn::spin;
    if (!spin) return nullptr;
    if (kernel_quirks().times_batches) {
        if (asked == LeadIn::automatic) return nullptr;
        throw CaseFailure{
            Status::skipped,
            "the driver times launches in batches, so a lead-in would count as the kernel's"};
    }
    if (!lead_in_) lead_in_.emplace(context_, builder_);
    return lead_in_->handle();
}

}  // namespace runner
