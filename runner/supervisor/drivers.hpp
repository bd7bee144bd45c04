// Finds the installed OpenCL drivers and lists each in a process of its own.
#pragma once

#include "model/device.hpp"

namespace runner {

/// A driver that crashes, hangs or fails is named among the failures and costs no other.
Inventory take_inventory(double timeout_s);

}  // namespace runner
