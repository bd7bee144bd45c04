#include "report/formats.hpp"

#include "model/error.hpp"
#include "results/groups.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <fmt/core.h>

#include <memory>
#include <set>

namespace runner {

Report gather_report(const std::vector<std::string>& folders, const Warn& warn) {
    const auto said = std::make_shared<std::set<std::string>>();
    const Warn warn_once = [said, warn](const std::string& warning) {
        // Readers word the cause differently; the place is what repeats.
        if (said->insert(warning.substr(0, warning.find(": a damaged"))).second) warn(warning);
    };
    std::vector<DatedFolder> runs = in_time_order(folders, warn);
    if (runs.empty()) throw Refusal{"there is no run to report on"};
    Run latest = read_run(runs.back().folder, warn_once);

    // Older runs say more of an earlier driver than of tonight's noise.
    constexpr std::size_t most_compared = 10;
    std::vector<Run> earlier;
    for (std::size_t i = runs.size() - std::min(runs.size(), most_compared + 1);
         i + 1 < runs.size(); ++i) {
        earlier.push_back(read_run(runs[i].folder, warn_once));
    }
    std::optional<Comparison> comparison;
    if (!earlier.empty()) comparison = compare_runs(earlier, latest, default_threshold_percent);
    return {std::move(runs), std::move(latest), std::move(comparison), warn_once};
}

std::vector<std::string> run_problems(const Report& report) {
    const Run& run = report.latest;
    std::vector<std::string> problems = run.info.driver_failures;
    if (const std::uint64_t missing = run.info.not_run.size() + run.unlisted_gaps; missing > 0) {
        problems.push_back(fmt::format("the run is unfinished: {} not run, and {} with a result",
                                       counted(missing, "case"), run.records.size()));
    }
    for (const std::string& label : mixed_labels(run.records)) {
        problems.push_back(
            label +
            " stands for several models of device; each is compared only with its own kind");
    }
    if (!report.comparison) return problems;
    for (const CaseChange& change : report.comparison->vanished) {
        problems.push_back(fmt::format("vanished: {} ({})", change.id, change.detail));
    }
    return problems;
}

std::string unused_expectations_text(const RunInfo& run) {
    constexpr std::size_t most = 20;
    std::vector<std::string> lines = run.unused_expectations;
    if (lines.size() > most) {
        lines.resize(most);
        lines.push_back(fmt::format("and {} more, which run.json lists",
                                    run.unused_expectations.size() - most));
    }
    return joined(lines, "\n");
}

}  // namespace runner
