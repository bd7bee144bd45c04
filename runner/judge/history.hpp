// A history judged: its changes of level, and how each case compares with its accepted level.
#pragma once

#include "judge/comparison.hpp"
#include "judge/time_series.hpp"

namespace runner {

struct LevelChange {
    std::string id;
    std::string phase;
    std::string device;
    std::size_t night = 0;  ///< The first at the new level.
    double ratio = 1;
    bool gradual = false;  ///< It is the last of several small changes, and `ratio` their total.
    bool accepted = false;
    std::vector<std::string> changed{};
};

struct HistoryVerdict {
    std::vector<Night> nights;
    std::size_t cases = 0;
    std::map<std::string, std::size_t> cases_on;  ///< By device.
    std::vector<LevelChange> level_changes;       ///< The oldest first.
    /// Those of the history, and any others of the latest night that have not been accepted since.
    std::vector<Finding> findings;
    std::vector<Finding> unconfirmed;  ///< Slower of late, but not for long enough.
    std::vector<OddNight> odd_nights;
    std::vector<Acceptance> acceptances;

    ByIdAndPhase<double> latest_ns;  ///< What `accept` takes. A failing or gone case has no phase.
    ByIdAndPhase<KeptLevel> accepted_levels;
    ByIdAndPhase<std::vector<std::size_t>> accepted_nights;  ///< The last few at those levels.
};

HistoryVerdict judge_history(const NightTable& table, double threshold_percent);

/// The runs that show each phase at its accepted level, with only those phases.
std::vector<Run> accepted_runs(const HistoryVerdict& verdict);

/// Transfers and other phases beside the kernel depend on the host. A busy host can slow them for a
/// whole night, and a few nights do not show by how much. So until there are enough, only a
/// slowdown far beyond that counts.
bool is_too_early_to_tell(const std::string& phase, std::size_t earlier_nights, double ratio);

}  // namespace runner
