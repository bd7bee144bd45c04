// Finds the installed OpenCL drivers and lists each in a process of its own.
#pragma once

#include "model/case.hpp"
#include "model/device.hpp"
#include "supervisor/idle_workers.hpp"

namespace runner {

/// A driver that crashes, hangs or fails is named among the failures and costs no other.
/// Oclgrind, as the command `wrap`, takes the place of them all. Without `idle`, the workers end.
Inventory take_inventory(double timeout_s, const std::string& wrap, IdleWorkers* idle = nullptr);

/// The same for one named driver. Refuses a library that is not there.
Inventory take_inventory(const Driver& driver, double timeout_s, IdleWorkers* idle = nullptr);

/// The libraries of the system's drivers, in the order in which the ICD loader lists their
/// platforms.
std::vector<std::string> libraries_in_loader_order(const std::function<const Inventory&()>& list,
                                                   double timeout_s);

/// A shell command that runs the case alone, with the driver that it has and without secrets.
/// `subcommand` follows the program's name.
std::string command_for(const Case& test_case, const std::string& wrap = "",
                        const std::vector<std::string>& subcommand = {});

}  // namespace runner
