// Facts about this machine and this installation.
#pragma once

#include "system/files.hpp"

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

namespace runner {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// "" if it is not set.
std::string environment(const char* name);

/// All variables, by name.
std::map<std::string, std::string> environment();

/// For a variable that names files or folders: its value, with those that lie in `folder` made
/// absolute. Any other's value is returned as it is.
std::string with_whole_paths(const std::string& name, const std::string& value,
                             const fs::path& folder);

std::string host_name();
std::string operating_system();
std::string processor_name();
/// Those that this process was given.
std::uint64_t usable_cores();
/// Calls `work` once on each of those, up to 16.
void on_all_cores(const std::function<void()>& work);

/// So many values that each take nanoseconds are worth a thread.
inline constexpr std::uint64_t quick_values_per_thread = 32768;

/// Calls `work(begin, end)` for a part on each core. Of several faults, the first part's comes out.
void in_parts_on_all_cores(std::uint64_t count, std::uint64_t worth_a_thread,
                           const std::function<void(std::uint64_t, std::uint64_t)>& work);

/// The time now in UTC, by `strftime`.
std::string utc_now(const char* format = "%Y-%m-%dT%H:%M:%SZ");

const char* runner_version();
fs::path runner_path();
/// "runner" if that is what the shell would start, or else the whole path.
std::string runner_as_typed();
/// The build tree has the layout of an installed one, and both are found from the program's place.
fs::path install_root();
inline fs::path shipped_plugin_folder() {
    return install_root() / "lib/clrunner/plugins";
}
inline fs::path data_folder() {
    return install_root() / "share/clrunner";
}

}  // namespace runner
