// The formats of `runner report`. Names, reasons and logs stay text in every one of them.
#pragma once

#include "judge/history.hpp"
#include "judge/judgement.hpp"

#include <optional>
#include <string>
#include <vector>

namespace runner {

/// A report renders the latest run's judgement, and makes none of its own.
struct Report {
    std::vector<DatedFolder> runs;  ///< The latest last.
    Run latest;
    Warn warn;
    Tally tally{};
    Judgement judgement{};
    std::optional<Comparison> comparison{};  ///< The run's own, or else with the runs before it.
    NightTable nights{};                     ///< Empty for a single run.
    HistoryVerdict history{};
    /// What the earlier runs show of one that was not held against any. It fails nothing.
    std::vector<Finding> remarks{};
    std::uint64_t most_bytes = UINT64_MAX;  ///< Of Markdown.

    [[nodiscard]] std::string verdict() const;
    /// The judgement's findings and the remarks, as far as they are of a case.
    [[nodiscard]] std::vector<Finding> regressions() const;
};

/// A folder of results folders stands for those. `warn` hears of each damaged line once.
Report gather_report(const std::vector<std::string>& folders, Samples samples, const Warn& warn);

/// The judgement's findings on the run as a whole.
std::vector<std::string> run_failures(const Judgement& judgement);

/// What else a reader should know of it.
std::vector<std::string> run_notes(const Report& report);

/// Those that fail the run come first.
std::vector<std::vector<const Record*>> failures_by_cause(const Run& run);

/// A line for each of the first few.
std::string unused_expectations_text(const RunInfo& run);

std::string html_report(const Report& report);
/// Has the rows of every run.
std::string csv_report(const Report& report);
std::string junit_report(const Report& report);
std::string markdown_report(const Report& report);
std::string gbench_report(const Report& report);
/// One row for each phase, as dashboards want.
std::string gbench_medians_report(const Report& report);
/// The file of expectations under which the latest run would pass.
std::string expectations_report(const Report& report);
/// The trials of the latest run, in the open format of auto-tuners.
std::string t4_report(const Report& report);

}  // namespace runner
