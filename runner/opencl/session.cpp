#include "opencl/session.hpp"

#include "model/error.hpp"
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
    const bool holds_back = !habits().runs_at_once;
    return timelines_.try_emplace(kind, context_, handle_, properties, holds_back).first->second;
}

const DriverHabits& Session::habits() {
    return habits_ ? *habits_ : habits_.emplace(find_habits(context_, handle_));
}

PhaseClock Session::clock(ClockChoice asked) {
    if (asked == ClockChoice::host) return PhaseClock::host;
    if (habits().false_timestamps.empty()) return PhaseClock::device;
    if (asked == ClockChoice::automatic) return PhaseClock::host;
    throw CaseFailure{Status::error,
                      "clGetEventProfilingInfo gives impossible timestamps: {}; set clock: host",
                      habits().false_timestamps};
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
    if (!lead_in_) lead_in_.emplace(context_, builder_);
    return lead_in_->handle();
}

}  // namespace runner
