// Many runs in the order in which they started, and each case's time in each of them.
#pragma once

#include "results/reading.hpp"

#include <string>
#include <unordered_map>
#include <vector>

namespace runner {

struct DatedFolder {
    std::string folder;
    std::string started;
};

/// The oldest first. A folder that is named twice counts once, and a stub not at all.
std::vector<DatedFolder> in_time_order(const std::vector<std::string>& folders, const Warn& warn);

/// The runs in a folder of results folders, likewise. One that cannot be read is named and passed
/// over.
std::vector<DatedFolder> nights_in(const fs::path& folder, const Warn& warn);

/// By id, one entry per run: the main phase's median in nanoseconds, or one of these.
using Trends = std::unordered_map<std::string, std::vector<double>>;
inline constexpr double trend_absent = -1;
inline constexpr double trend_failed = -2;

/// Several times as fast as `read_run`, for a year of nights.
Trends read_trends(const std::vector<DatedFolder>& runs, const Warn& warn);

}  // namespace runner
