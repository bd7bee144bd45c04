#include "report/formats.hpp"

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
    std::vector<DatedFolder> runs = in_time_order(folders);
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
    std::vector<std::string> problems;
    for (const Json& failure : run.info.value("driver_failures", Json::array())) {
        if (failure.is_string()) problems.push_back(failure.get<std::string>());
    }
    const Json planned = run.info.value("cases", Json{});
    if (planned.is_number_unsigned() && planned > run.records.size()) {
        problems.push_back(fmt::format("the run is unfinished: {} of {} cases have a result",
                                       run.records.size(), json_text(planned)));
    }
    if (!report.comparison) return problems;
    for (const CaseChange& change : report.comparison->vanished) {
        problems.push_back(fmt::format("vanished: {} ({})", change.id, change.detail));
    }
    return problems;
}

}  // namespace runner
