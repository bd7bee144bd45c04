// Works through a run's cases, and stores each result as it comes.
#pragma once

#include "experiments/tune.hpp"
#include "experiments/versus.hpp"
#include "results/folder.hpp"
#include "supervisor/run_files.hpp"
#include "supervisor/workers.hpp"

#include <functional>
#include <mutex>
#include <unordered_map>

namespace runner {

enum class PeakPolicy : std::uint8_t { if_several_cases, always, never };

struct CampaignOptions {
    bool resume = false;
    bool rerun_failed = false;
    bool parallel_devices = false;
    PeakPolicy peak = PeakPolicy::if_several_cases;
    double versus_threshold_percent = default_versus_threshold_percent;
    double max_time_s = 0;  ///< From `began`; 0 for no limit.
    Clock::time_point began = Clock::now();
};

using Cases = std::vector<const Case*>;

/// Those of `cases` that are wanted, with all sides of their contests.
Cases with_rivals(const std::vector<Case>& cases, const std::function<bool(const Case&)>& wanted);

/// Calls come one at a time, though not always from one thread.
struct CampaignObserver {
    std::function<void(const Cases&, Experiment)> began;
    std::function<void(const Case&)> started;
    std::function<void(const Case&, const SearchProgress&)> tried;
    std::function<void(const Case&, const Record&, bool runs_again)> finished;
    std::function<void()> ended;
    Warn warn;
};

class Campaign {
public:
    /// Takes over the folder, or refuses it with nothing overwritten.
    Campaign(const fs::path& folder, RunInfo info, RunFiles files, const CampaignOptions& options,
             CampaignObserver observer);

    /// Those of `cases` that the folder has no result for, or a failure that is to be repeated.
    [[nodiscard]] Cases pending(const std::vector<Case>& cases) const;

    /// Returns early when the run is interrupted or its time is up. A retest gives each case a
    /// fresh worker, and goes on when the time is up, since a verdict depends on it.
    void run(const Cases& cases, Experiment experiment);

    [[nodiscard]] const fs::path& folder() const { return folder_.path(); }

    void note_slower(std::vector<std::string> ids);
    void note_judgement(const Judgement& judgement);

    /// Notes in run.json which of the run's cases have no result, and returns how many.
    std::uint64_t close(const std::vector<Case>& cases);

private:
    struct Earlier {
        std::uint64_t attempt = 0;
        bool failed = false;
        bool not_run = false;
        bool flaky = false;
    };

    struct Measured {
        const Case* which;
        Case shown;  ///< The plain case that gives this record.
        Record record;
    };

    void continue_from(RunInfo earlier);
    void run_at_once(const std::map<std::string, Cases>& lanes, Experiment experiment);
    void run_lane(const Cases& cases, Experiment experiment);
    void run_with_retries(const Cases& sides, Experiment experiment, Workers& workers);
    std::vector<Measured> measure(const Cases& sides, Workers& workers);
    void measure_peak(const Case& which, bool several_cases, Workers& workers);
    Tuned tune(const Case& which, Workers& workers);
    /// With the mutex held.
    void store(Measured& measured);
    void remember(const Record& record);
    [[nodiscard]] bool time_is_up() const;

    ResultsFolder folder_;
    RunInfo info_;
    RunFiles files_;
    CampaignOptions options_;
    CampaignObserver observer_;
    std::unordered_map<std::string, Earlier> earlier_;
    std::unordered_map<std::string, std::vector<Trial>> trials_;  ///< By id.
    std::mutex mutex_;
};

}  // namespace runner
