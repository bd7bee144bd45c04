// Finds the installed OpenCL drivers and lists each in a process of its own.
#pragma once

#include "model/device.hpp"

namespace runner {

/// A driver that crashes, hangs or fails is named among the failures and costs no other.
/// Oclgrind, as the command `wrap`, takes the place of them all.
Inventory take_inventory(double timeout_s, const std::string& wrap);

/// The same for one named driver. Refuses a library that is not there.
Inventory take_inventory(const Driver& driver, double timeout_s);

/// The libraries of the system's drivers, in the order in which the ICD loader lists their
/// platforms.
std::vector<std::string> libraries_in_loader_order(const Inventory& inventory, double timeout_s);

/// "env A=1 ", or "": what a command needs, in any folder, to meet this device's driver as it is
/// here. Secrets are left for the shell that runs it to have.
std::string environment_prefix(const Device& device);

}  // namespace runner
