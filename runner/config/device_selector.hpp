// Which devices a `device` setting means.
#pragma once

#include "model/device.hpp"

#include <memory>
#include <string>
#include <vector>

namespace runner {

struct Selection {
    std::vector<std::shared_ptr<const Device>> devices;
    /// A driver that failed to list might have had a device that fits.
    bool incomplete = false;
};

Selection select_devices(const std::string& selector, const Inventory& inventory);

/// The devices that there are, and how to get a driver.
std::string inventory_help(const Inventory& inventory);

}  // namespace runner
