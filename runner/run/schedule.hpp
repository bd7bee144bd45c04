// Works through a run's cases: on which thread, by which experiment, and how often.
#pragma once

#include "experiments/tune.hpp"
#include "run/roofs.hpp"
#include "run/run_log.hpp"
#include "system/host.hpp"

#include <mutex>

namespace runner {

enum class PeakPolicy : std::uint8_t { if_several_cases, always, never };

struct ScheduleOptions {
    WorkerOptions workers;
    bool parallel_devices = false;
    PeakPolicy peak = PeakPolicy::if_several_cases;
    double max_time_s = HUGE_VAL;  ///< From `began`.
    Clock::time_point began = Clock::now();
};

/// Calls come one at a time, though not always from one thread.
struct RunObserver {
    std::function<void(const Cases&, bool is_retest)> began;
    std::function<void(const Case&)> started;
    std::function<void(const Case&, const SearchProgress&)> tried;
    std::function<void(const Case&, const Record&, bool runs_again)> finished;
    std::function<void()> ended;
    Warn warn;
};

class Schedule {
public:
    Schedule(RunLog& log, const ScheduleOptions& options, const RunObserver& observer)
        : log_{&log}, options_{&options}, observer_{&observer} {}

    /// Returns early when the run is interrupted or its time is up. A retest gives each case a
    /// fresh worker, and goes on when the time is up, since a verdict depends on it.
    void run(const Cases& cases, bool is_retest);

private:
    void run_at_once(const std::map<std::string, Cases>& by_card, bool is_retest);
    void run_in_turn(const Cases& cases, bool is_retest);
    void run_with_retries(const Cases& sides, bool is_retest, Workers& workers, RoofMeter& roofs);
    /// Roofs go with the peak bandwidth, which is one of them.
    [[nodiscard]] bool has_peak(const Device& device);
    void measure_peak(const Case& test_case, bool several_cases, Workers& workers);
    std::unique_ptr<Experiment> experiment_for(const Cases& sides);

    RunLog* log_;
    const ScheduleOptions* options_;
    const RunObserver* observer_;
    std::mutex mutex_;  ///< For the log and the observer.
};

}  // namespace runner
