// The devices of the one driver that this process may load.
#pragma once

#include "model/task.hpp"

#include <clrunner/opencl.hpp>

#include <string>

namespace runner {

/// The labels and indices over all drivers are left for the supervisor to fill in. No `library`
/// stands for a simulator that has taken the ICD loader's place.
DriverListing list_devices(const std::string& library);

/// Fails the case if the device is no longer where it was listed.
cl::Device open_device(const Device& listed);

}  // namespace runner
