// How someone's program is started with the watching library in place of its drivers.
#pragma once

#include "model/device.hpp"
#include "system/files.hpp"

namespace runner {

fs::path watching_library();

/// The program meets the `libraries`, and the library writes into `room`. Unless `are_asked_for`, a
/// program that has an ICD loader and drivers of its own meets those.
TextMap watching_variables(const std::vector<std::string>& libraries, bool are_asked_for,
                           const fs::path& room);

/// They have programs that keep a cache of binaries build from source, and leave the cache as it
/// is. `scratch` is an empty folder.
TextMap cache_bypass_variables(const fs::path& scratch);

}  // namespace runner
