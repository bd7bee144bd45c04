// The verdict on a run, as the run stores it.
#pragma once

#include "model/choices.hpp"

#include <vector>

namespace runner {

inline constexpr int exit_ok = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_refused = 2;
inline constexpr int exit_by_signal = 128;  ///< Plus its number.

/// What a run is judged by.
struct Criteria {
    double threshold_percent = 5;
    double versus_threshold_percent = 1;
    bool fail_slower = false;
    bool require_complete = false;
};

enum class FindingKind : std::uint8_t {
    slower,
    stopped_passing,  // These two are against earlier runs,
    vanished,
    failing,  // these three against a history,
    skipped,
    gone,
    slower_side,  // and the rest need no other run.
    driver_failed,
    incomplete,
    interrupted,
};

constexpr auto names_of(FindingKind /*set*/) {
    return std::array{"slower",
                      "stopped passing",
                      "vanished",
                      "failing",
                      "skipped",
                      "gone",
                      "slower than the first side",
                      "a driver failed",
                      "the run is incomplete",
                      "it was interrupted"};
}

/// A reason to fail a run, beyond the statuses of its cases.
struct Finding {
    FindingKind kind = FindingKind::slower;
    std::string id{};  ///< Empty for the run as a whole.
    std::string phase{};
    std::string detail{};
    double ratio = 0;     ///< Of one that is slower.
    std::string since{};  ///< In a history: the name of the first such night.
};

struct Judgement {
    int exit_code = exit_ok;
    std::vector<std::string> causes;  ///< The findings in short, as "2 cases slower".
    std::vector<Finding> findings;
};

}  // namespace runner
