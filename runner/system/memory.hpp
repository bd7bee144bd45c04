// How much memory the host has.
#pragma once

#include "system/files.hpp"

#include <cstdint>

namespace runner {

std::uint64_t total_memory_bytes();

/// What can still be allocated without swapping or being throttled, within the limits of this
/// process's cgroups. `root` holds proc/ and sys/.
std::uint64_t available_memory_bytes(const fs::path& root = "/");

}  // namespace runner
