// Ways in which drivers differ that no query tells, found by trying a few commands.
#pragma once

#include <clrunner/opencl.hpp>

#include <string>

namespace runner {

struct DriverQuirks {
    /// Why its events' timestamps cannot be real; "" if they can.
    std::string false_timestamps;
    /// It runs each command within the call that enqueues it. Such drivers hang on a user event.
    bool runs_at_once = false;
};

DriverQuirks find_quirks(const cl::Context& context, const cl::Device& device);

}  // namespace runner
