// The formats of `runner report`. Names, reasons and logs stay text in every one of them.
#pragma once

#include "compare/findings.hpp"
#include "results/history.hpp"
#include "results/tally.hpp"

#include <optional>
#include <string>
#include <vector>

namespace runner {

struct Report {
    std::vector<DatedFolder> runs;  ///< The latest last.
    Run latest;
    Tally tally;
    Judgement judgement;  ///< The latest run's own, or else what its results add up to.
    std::optional<Comparison> comparison;  ///< Against the runs just before it.
    Warn warn;
    std::uint64_t most_bytes = UINT64_MAX;  ///< Of Markdown.

    /// The run may have passed without knowing of `found`, which this report has from earlier runs.
    [[nodiscard]] std::string verdict(const std::vector<Finding>& found) const;
    /// The judgement's, and the comparison's.
    [[nodiscard]] std::vector<Finding> findings() const;
};

/// A folder of results folders stands for those. `warn` hears of each damaged line once.
Report gather_report(const std::vector<std::string>& folders, Samples samples, const Warn& warn);

/// "OK: " or "FAILED: ", and why.
std::string verdict_line(const Judgement& judgement, const Tally& tally, std::uint64_t not_run);

/// Faults of the latest run that no record shows: failed drivers, and cases that have no result.
std::vector<std::string> run_problems(const Report& report);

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
