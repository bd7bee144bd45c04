// What a run has stored so far. It takes over a results folder, and adds each result as it comes.
#pragma once

#include "experiments/experiment.hpp"
#include "results/folder.hpp"
#include "run/run_files.hpp"

namespace runner {

enum class Resume : std::uint8_t { no, missing, missing_and_failed };

/// Why the run `now` cannot continue the one that is stored; "" if it can.
std::string obstacle_to_resuming(const RunInfo& stored, const RunInfo& now);

/// Those of `cases` that are wanted, each with the other sides of its `versus`.
Cases with_other_sides(const std::vector<Case>& cases,
                       const std::function<bool(const Case&)>& wanted);

/// For one thread at a time.
class RunLog {
public:
    /// Refuses a folder that it cannot take over, with nothing overwritten.
    RunLog(const fs::path& folder, RunInfo info, RunFiles files, Resume resume, const Warn& warn);

    [[nodiscard]] const ResultsFolder& folder() const { return folder_; }
    [[nodiscard]] const RunInfo& info() const { return info_; }

    /// Those that have no result, or a failure that is to be repeated.
    [[nodiscard]] Cases pending(const std::vector<Case>& cases) const;

    /// Completes the record, and appends it. In a retry or a retest, an earlier failure still
    /// counts.
    void store(const Case& test_case, Measured& measured, const std::string& wrap, bool is_retry);
    void store_peak(const std::string& device, double bytes_per_s);

    /// Those that the case's search need not repeat. A search that failed begins anew.
    std::vector<Trial> begin_search(const std::string& id);
    void store(const Case& test_case, Trial trial);

    /// Notes which of the run's cases have no result, and returns how many.
    std::uint64_t note_missing(const std::vector<Case>& cases);
    /// A run is complete only with this.
    void finish(const Judgement& judgement, bool has_all_results);

private:
    struct Earlier {
        std::uint64_t attempt = 0;
        bool failed = false;
        bool not_run = false;
        bool flaky = false;
    };
    struct Search {
        std::uint64_t attempt = 1;
        std::vector<Trial> trials{};  ///< Those that an earlier run has stored.
    };

    void continue_from(RunInfo earlier, const Warn& warn);
    void remember(const Record& record);

    ResultsFolder folder_;
    RunInfo info_;
    RunFiles files_;
    Resume resume_;
    std::unordered_map<std::string, Earlier> earlier_;
    std::unordered_map<std::string, Search> searches_;
};

}  // namespace runner
