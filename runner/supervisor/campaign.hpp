// Works through a run's cases and stores each result as it comes.
#pragma once

#include "results/folder.hpp"
#include "supervisor/case_runner.hpp"

#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <unordered_map>

namespace runner {

enum class PeakPolicy : std::uint8_t { if_several_cases, always, never };

struct CampaignOptions {
    bool resume = false;
    bool rerun_failed = false;
    bool parallel_devices = false;
    PeakPolicy peak = PeakPolicy::if_several_cases;
    double max_time_s = 0;  ///< From `began`; 0 for no limit.
    Clock::time_point began = Clock::now();
};

/// Calls come one at a time, though not always from one thread.
struct CampaignObserver {
    std::function<void(const Case&)> started;
    std::function<void(const Case&, const Record&)> finished;
    Warn warn;
};

class Campaign {
public:
    /// Takes over the folder, or refuses it with nothing overwritten.
    Campaign(const fs::path& folder, Json info, const CampaignOptions& options,
             CampaignObserver observer);

    /// Those of `cases` that the folder has no result for, or a failure that is to be repeated.
    [[nodiscard]] std::vector<const Case*> pending(const std::vector<Case>& cases) const;

    /// Returns early when the time is up or the run is interrupted.
    void run(const std::vector<const Case*>& cases);
    /// Gives each case a fresh worker, and goes on when the time is up: a verdict depends on it.
    void measure_again(const std::vector<const Case*>& cases);

    [[nodiscard]] bool has_result(const std::string& id) const { return earlier_.contains(id); }
    [[nodiscard]] const fs::path& folder() const { return folder_.path(); }

    /// How many of the run's cases have no result yet. Notes in run.json whether that is none.
    std::uint64_t close();

private:
    struct Earlier {
        std::uint64_t attempt = 0;
        bool failed = false;
    };

    void run_lanes(const std::vector<const Case*>& cases, bool second_opinion);
    void run_lane(const std::vector<const Case*>& cases, bool second_opinion);
    double peak_of(const Case& which, bool several_cases, CaseRunner& runner);
    void store(const Case& which, Record& record);
    [[nodiscard]] bool time_is_up() const;

    ResultsFolder folder_;
    Json info_;
    CampaignOptions options_;
    CampaignObserver observer_;
    std::unordered_map<std::string, Earlier> earlier_;
    std::mutex mutex_;
};

}  // namespace runner
