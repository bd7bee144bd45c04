#include "opencl/quirks.hpp"

#include "opencl/errors.hpp"
#include "system/activity.hpp"
#include "system/host.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <thread>

namespace runner {
namespace {

constexpr std::size_t trial_bytes = 1U << 20U;
constexpr std::chrono::nanoseconds pause = std::chrono::milliseconds{1};

struct TimedCommand {
    cl::Event event;
    double wall_ns = 0;
    bool ran_at_once = false;
};

double processor_seconds(clockid_t whose) {
    timespec time{};
    clock_gettime(whose, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

TimedCommand try_a_fill(const cl::CommandQueue& queue, const cl::Buffer& buffer) {
    TimedCommand trial;
    const auto start = Clock::now();
    const double all_before = processor_seconds(CLOCK_PROCESS_CPUTIME_ID);
    const double own_before = processor_seconds(CLOCK_THREAD_CPUTIME_ID);
    queue.enqueueFillBuffer(buffer, cl_uint{1}, 0, trial_bytes, nullptr, &trial.event);
    const bool done = trial.event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE;
    // It may also be done because a thread of the driver took this one's core.
    const double own = processor_seconds(CLOCK_THREAD_CPUTIME_ID) - own_before;
    trial.ran_at_once =
        done && 2 * own >= processor_seconds(CLOCK_PROCESS_CPUTIME_ID) - all_before - 1e-5;
    const Activity activity{"clFinish"};
    queue.finish();
    trial.wall_ns = seconds_since(start) * 1e9;
    return trial;
}

/// Lenient, since clocks drift and tick coarsely: stubs are off by orders of magnitude.
std::string fault_in_timestamps(const TimedCommand& first, const TimedCommand& last,
                                cl_ulong tick_ns) {
    constexpr cl_ulong shortest_fill_ns = 50;
    const auto earlier = first.event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const auto start = last.event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const auto end = last.event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
    const bool stands_still = start < earlier + pause.count() / 1000;
    if (start == 0 || end < start || stands_still || end - start + tick_ns < shortest_fill_ns) {
        return fmt::format("a fill of 1 MiB started at {} ns and ended at {} ns", start, end);
    }
    if (static_cast<double>(end - start) > 1.1 * last.wall_ns + 1e6) {
        return fmt::format("a fill took {} ns, but the host waited only {:.0f} ns", end - start,
                           last.wall_ns);
    }
    return "";
}

}  // namespace

DriverQuirks find_quirks(const cl::Context& context, const cl::Device& device) {
    const cl::CommandQueue queue{context, device, CL_QUEUE_PROFILING_ENABLE};
    const cl::Buffer buffer{context, CL_MEM_READ_WRITE, trial_bytes};
    std::vector<TimedCommand> trials{try_a_fill(queue, buffer), try_a_fill(queue, buffer)};
    std::this_thread::sleep_for(pause);
    trials.push_back(try_a_fill(queue, buffer));

    DriverQuirks quirks;
    quirks.runs_at_once = std::ranges::count(trials, true, &TimedCommand::ran_at_once) >= 2;
    std::size_t tick_ns = 0;
    clGetDeviceInfo(device(), CL_DEVICE_PROFILING_TIMER_RESOLUTION, sizeof(tick_ns), &tick_ns,
                    nullptr);
    try {
        quirks.false_timestamps = fault_in_timestamps(trials.front(), trials.back(), tick_ns);
    } catch (const cl::Error&) {
        quirks.false_timestamps = current_failure().reason;
    }
    return quirks;
}

}  // namespace runner
