// A run judged against earlier ones.
#pragma once

#include "results/reading.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace runner {

struct PhaseVerdict {
    std::string id;
    std::string phase;
    Verdict verdict = Verdict::noisy;
    double old_ns = 0;  ///< The geometric mean of the earlier runs' medians.
    double new_ns = 0;
    double ratio = 1;
    double low = 1;  ///< The ratio's 95% interval.
    double high = 1;
    double p = 1;  ///< Corrected for the number of phases judged.
    std::size_t old_runs = 0;
    bool verified = true;
    bool suspect = false;  ///< It looks slower before the correction, and no repeat cleared it.
};

struct CaseChange {
    std::string id;
    std::string detail;
};

struct Comparison {
    double threshold = 0;
    std::size_t cases_in_both = 0;
    std::vector<PhaseVerdict> phases;
    std::vector<CaseChange> stopped_passing;
    std::vector<CaseChange> expected_failures;  ///< Stopped passing, under `expect_failure`.
    std::vector<CaseChange> started_passing;
    std::vector<CaseChange>
        failing_otherwise;  ///< Did not pass, then or now, but with another status.
    std::vector<CaseChange> vanished;
    std::vector<CaseChange> not_run;      ///< The run ended before their turn.
    std::vector<CaseChange> other_model;  ///< Their times are not judged.
    std::vector<CaseChange> added;
    std::vector<std::string> environment;  ///< What differs from the latest earlier run.

    [[nodiscard]] std::size_t count(Verdict verdict) const;
    [[nodiscard]] bool got_worse() const {
        return count(Verdict::slower) > 0 || !stopped_passing.empty() || !vanished.empty();
    }
};

inline constexpr double default_threshold_percent = 5;

/// `old` is not empty, and has the latest run last. Cases are matched by id.
Comparison compare_runs(const std::vector<Run>& old, const Run& now, double threshold_percent);

/// The runs of these folders, the latest last.
std::vector<Run> read_runs(const std::vector<std::string>& folders, const Warn& warn);

}  // namespace runner
