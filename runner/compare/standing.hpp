// A history judged: its lasting steps, and where each case stands against its accepted level.
#pragma once

#include "compare/comparison.hpp"
#include "compare/courses.hpp"
#include "results/accepted.hpp"

namespace runner {

struct LastingStep {
    std::string id;
    std::string phase;
    std::string device;
    std::size_t night = 0;  ///< The first at the new level.
    double ratio = 1;
    bool creep = false;  ///< Of smaller steps, this is the one that passed the threshold.
    bool accepted = false;
    std::vector<std::string> changed{};
};

struct Trouble {
    std::string id;
    std::string state;  ///< slower, failing, skipped or gone.
    std::string phase;  ///< Of one that is slower.
    double ratio = 1;
    std::size_t since = 0;  ///< A night.
};

struct Standing {
    std::vector<Night> nights;
    std::size_t cases = 0;
    std::map<std::string, std::size_t> cases_on;  ///< By device.
    std::vector<LastingStep> steps;               ///< The oldest first.
    std::vector<Trouble> troubles;
    std::vector<Trouble> unconfirmed;  ///< Slower of late, but not for long enough.
    std::vector<OddNight> odd_nights;
    std::vector<Acceptance> acceptances;
    /// By id and phase; a case that is failing or gone has no phase.
    std::map<std::string, std::map<std::string, double>> latest_ns;
    /// By id and phase, the last few nights at its accepted level.
    std::map<std::string, std::map<std::string, std::vector<std::size_t>>> accepted_nights;
};

Standing judge_history(const NightTable& table, std::vector<Acceptance> acceptances,
                       double threshold_percent);

/// Of the nights in a folder; none for a folder that has none yet.
Standing read_history(const fs::path& folder, double threshold_percent, const Warn& warn,
                      const fs::path& left_out = {});

/// The runs that show each phase at its accepted level, with only those phases.
std::vector<Run> accepted_runs(const Standing& standing, const Warn& warn);

}  // namespace runner
