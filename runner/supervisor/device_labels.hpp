// Labels and indices over all drivers. A driver that offers nothing today keeps those that it had,
// so that none of them comes to mean another driver's device.
#pragma once

#include "model/task.hpp"

#include <string>
#include <vector>

namespace runner {

struct ListedDriver {
    std::string library;
    std::string source;     ///< The .icd file or variable that names it.
    DriverListing listing;  ///< Has no platform if the driver failed, or found no hardware.
    bool failed = false;
};

/// Notes what each driver offered in the user's cache folder, for the day that it fails.
std::vector<std::shared_ptr<const Device>> label_devices(std::vector<ListedDriver> drivers);

}  // namespace runner
