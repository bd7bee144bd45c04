// One case from start to end: plan, set up, warm up, measure, verify, save.
#pragma once

#include "model/record.hpp"
#include "model/task.hpp"
#include "opencl/session.hpp"

#include <functional>

namespace runner {

/// Any failure becomes the outcome's status. `session` opens the device when it is first needed.
Outcome measure(const Task& task, const std::function<Session&()>& session);

/// What the plugin makes of a case, with no device.
Planned plan_case(const std::string& plugin, std::uint64_t size, const Values& params);

}  // namespace runner
