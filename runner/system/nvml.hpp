// NVIDIA's management library, which is loaded only where it is installed.
#pragma once

#include "model/device.hpp"
#include "model/telemetry.hpp"

#include <functional>

namespace runner {

/// Empty without the library, or if that does not know the device.
std::function<Telemetry()> nvml_reader(const Device& device);

}  // namespace runner
