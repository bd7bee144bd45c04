#include "opencl/timeline.hpp"

#include "model/error.hpp"
#include "opencl/errors.hpp"
#include "system/activity.hpp"

#include <cmath>

namespace runner {

namespace {

struct Stamps {
    cl_ulong start;
    cl_ulong end;
};

Stamps stamps_of(const cl::Event& event) {
    const auto start = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const auto end = event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
    if (start == 0 || end < start) {
        throw CaseFailure{Status::error,
                          "clGetEventProfilingInfo gave impossible timestamps: a command "
                          "started at {} ns and ended at {} ns",
                          start, end};
    }
    return {start, end};
}

}  // namespace

void Timeline::begin(bool device_clock, cl_kernel lead_in) {
    wait();
    in_group_ = true;
    device_clock_ = device_clock;
    lead_in_ = device_clock ? lead_in : nullptr;
    led_in_ = false;
    if (device_clock) gate_ = cl::UserEvent{context_};
    began_ = Clock::now();
}

Timing Timeline::end() {
    release();
    if (!events_.empty()) finish();
    Timing timing{.wall_ns = std::round(seconds_since(began_) * 1e9),
                  .commands = events_.size() - (led_in_ ? 1 : 0)};
    wait();
    if (device_clock_) read_timestamps(timing);
    in_group_ = false;
    wait();
    return timing;
}

void Timeline::read_timestamps(Timing& timing) const {
    cl_ulong first = UINT64_MAX;
    cl_ulong last = 0;
    for (const cl::Event& event : std::span{events_}.last(timing.commands)) {
        const auto [start, end] = stamps_of(event);
        first = std::min(first, start);
        last = std::max(last, end);
        timing.command_sum_ns += static_cast<double>(end - start);
    }
    if (timing.commands > 0) timing.span_ns = static_cast<double>(last - first);
    // The slack is for clocks that drift or tick coarsely.
    if (timing.span_ns > 1.1 * timing.wall_ns + 1e6) {
        throw CaseFailure{Status::error,
                          "clGetEventProfilingInfo gave impossible timestamps: commands spanned "
                          "{} ns, but the host waited only {} ns",
                          timing.span_ns, timing.wall_ns};
    }
    if (led_in_) {
        const auto [start, end] = stamps_of(events_.front());
        timing.lead_in_ns = static_cast<double>(end - start);
        timing.wall_ns = std::max(timing.wall_ns - timing.lead_in_ns, 0.0);
    }
}

std::span<const cl_event> Timeline::dependencies() {
    dependency_ = nullptr;
    if (events_.empty()) {
        dependency_ = gate_();
    } else if (out_of_order_) {
        dependency_ = events_.back()();
    }
    if (dependency_ == nullptr) return {};
    return {&dependency_, 1};
}

void Timeline::add(cl::Event event) {
    events_.push_back(std::move(event));
    // A driver with a full queue blocks the next enqueue, and nobody would open the gate.
    constexpr std::size_t most_held = 128;
    if (events_.size() >= most_held) release();
}

void Timeline::launch(cl_kernel kernel, std::span<const std::size_t> global,
                      const std::size_t* local) {
    if (in_group_ && lead_in_ != nullptr && events_.empty()) {
        constexpr std::size_t one = 1;
        enqueue(lead_in_, {&one, 1}, &one);
        led_in_ = true;
    }
    enqueue(kernel, global, local);
}

void Timeline::enqueue(cl_kernel kernel, std::span<const std::size_t> global,
                       const std::size_t* local) {
    const auto after = dependencies();
    cl::Event event;
    const Activity activity{"clEnqueueNDRangeKernel"};
    const cl_int code = clEnqueueNDRangeKernel(
        queue_(), kernel, static_cast<cl_uint>(global.size()), nullptr, global.data(), local,
        static_cast<cl_uint>(after.size()), after.data(), &event());
    if (code != CL_SUCCESS) throw cl::Error{code, "clEnqueueNDRangeKernel"};
    add(std::move(event));
}

void Timeline::mark() {
    std::vector<cl::Event> after;
    for (cl_event earlier : dependencies()) after.emplace_back(earlier, true);
    cl::Event event;
    queue_.enqueueMarkerWithWaitList(&after, &event);
    add(std::move(event));
}

void Timeline::release() {
    if (gate_() == nullptr) return;
    cl::UserEvent gate = std::exchange(gate_, {});
    began_ = Clock::now();
    gate.setStatus(CL_COMPLETE);
}

void Timeline::finish() {
    const Activity activity{"clFinish"};
    queue_.finish();
}

void Timeline::wait() {
    release();
    if (ended_ < events_.size()) finish();
    // clFinish does not report a command that failed.
    for (; ended_ < events_.size(); ++ended_) {
        const auto status = events_[ended_].getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
        if (status < 0) {
            throw CaseFailure{Status::error, "clGetEventInfo says that a command failed with {}",
                              opencl_error_name(status)};
        }
    }
    if (!in_group_) {
        events_.clear();
        ended_ = 0;
    }
}

void Timeline::abandon() noexcept {
    if (gate_() != nullptr) {
        clSetUserEventStatus(gate_(), CL_COMPLETE);
        clReleaseEvent(std::exchange(gate_(), nullptr));
    }
    const Activity activity{"clFinish"};
    clFinish(queue_());
    events_.clear();
    ended_ = 0;
    in_group_ = false;
}

}  // namespace runner
