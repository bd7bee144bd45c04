// Orders the commands on one queue, and times groups of them by their events.
#pragma once

#include "system/host.hpp"

#include <clrunner/opencl.hpp>

#include <span>
#include <vector>

namespace runner {

struct Timing {
    double span_ns = 0;  ///< From the first command's start to the last one's end.
    double command_sum_ns = 0;
    double wall_ns = 0;  ///< Without the lead-in.
    double lead_in_ns = 0;
    std::size_t commands = 0;
};

class Timeline {
public:
    Timeline(cl::Context context, cl::CommandQueue queue, bool out_of_order)
        : context_{std::move(context)}, queue_{std::move(queue)}, out_of_order_{out_of_order} {}
    Timeline(const Timeline&) = delete;
    Timeline& operator=(const Timeline&) = delete;
    ~Timeline() { abandon(); }

    /// By the device's clock, the group's commands wait until all are enqueued, so that the time
    /// which the host takes to enqueue them stays out of their span. By the host's, their
    /// timestamps are not read: NVIDIA's driver gives none for mappings.
    ///
    /// `lead_in`, if not null, runs first in a group on the device's clock that begins with a
    /// launch.
    void begin(bool device_clock, cl_kernel lead_in);
    /// Waits for the group. Fails the case if the driver's timestamps cannot be true.
    Timing end();

    /// What the next command must wait for.
    std::span<const cl_event> dependencies();
    void add(cl::Event event);
    void launch(cl_kernel kernel, std::span<const std::size_t> global, const std::size_t* local);
    /// A command that does nothing.
    void mark();

    void wait();
    /// After a failure: lets everything run out, so that its memory can be freed.
    void abandon() noexcept;

    [[nodiscard]] const cl::CommandQueue& queue() const { return queue_; }

private:
    void enqueue(cl_kernel kernel, std::span<const std::size_t> global, const std::size_t* local);
    void release();
    void finish();
    void read_timestamps(Timing& timing) const;

    cl::Context context_;
    cl::CommandQueue queue_;
    bool out_of_order_;
    bool in_group_ = false;
    bool device_clock_ = false;
    cl_kernel lead_in_ = nullptr;
    bool led_in_ = false;  ///< Whether the first of `events_` is the lead-in's.
    cl::UserEvent gate_;
    std::vector<cl::Event> events_;
    std::size_t ended_ = 0;  ///< How many of `events_` are known to have ended well.
    cl_event dependency_ = nullptr;
    Clock::time_point began_;
};

}  // namespace runner
