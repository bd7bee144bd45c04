// The formats of `runner report`. Names, reasons and logs stay text in every one of them.
#pragma once

#include "compare/comparison.hpp"
#include "results/history.hpp"

#include <optional>
#include <string>
#include <vector>

namespace runner {

struct Report {
    std::vector<DatedFolder> runs;  ///< The latest last.
    Run latest;
    std::optional<Comparison> comparison;  ///< Against the runs just before it.
    Warn warn;
};

/// `warn` hears of each damaged line once.
Report gather_report(const std::vector<std::string>& folders, const Warn& warn);

/// Faults of the latest run that no record shows: failed drivers, and cases that have no result.
std::vector<std::string> run_problems(const Report& report);

/// A line for each of the first few.
std::string unused_expectations_text(const RunInfo& run);

std::string html_report(const Report& report);
/// Has the rows of every run.
std::string csv_report(const Report& report);
std::string junit_report(const Report& report);
std::string markdown_report(const Report& report);
std::string gbench_report(const Report& report);
/// The file of expectations under which the latest run would pass.
std::string expectations_report(const Report& report);
/// The trials of the latest run, in the open format of auto-tuners.
std::string t4_report(const Report& report);

}  // namespace runner
