// An open device, kept from case to case.
#pragma once

#include "model/device.hpp"
#include "opencl/builder.hpp"
#include "opencl/kernel_quirks.hpp"
#include "opencl/lead_in.hpp"
#include "opencl/quirks.hpp"
#include "opencl/timeline.hpp"
#include "system/sensors.hpp"
#include "system/thread_pins.hpp"

#include <map>
#include <optional>

namespace runner {

class Session {
public:
    explicit Session(const Device& listed);

    /// Skips the case if the device has no such queue.
    Timeline& timeline(Queue kind);
    const DriverQuirks& quirks();
    const KernelQuirks& kernel_quirks();
    /// What times commands. Fails the case if the device's clock is asked for and is not real.
    PhaseClock clock(ClockChoice asked);
    /// Returns how many threads of the driver are now kept apart.
    std::uint64_t place_threads(Affinity asked);
    /// The kernel to pass to Timeline::begin(), or null.
    cl_kernel lead_in(LeadIn asked);

    [[nodiscard]] const Device& device() const { return device_; }
    [[nodiscard]] const cl::Device& handle() const { return handle_; }
    [[nodiscard]] const cl::Context& context() const { return context_; }
    Sensors& sensors() { return sensors_; }
    Builder& builder() { return builder_; }

private:
    Device device_;
    Sensors sensors_{device_};
    cl::Device handle_;
    cl::Context context_;
    Builder builder_;
    std::map<Queue, Timeline> timelines_;
    std::optional<LeadInKernel> lead_in_;
    std::optional<DriverQuirks> quirks_;
    std::optional<KernelQuirks> kernel_quirks_;
    ThreadPins pins_;
};

}  // namespace runner
