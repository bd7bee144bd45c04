#include "report/formats.hpp"

#include "model/error.hpp"
#include "results/groups.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>

namespace runner {

namespace {

std::uint64_t cases_not_run(const Run& run) {
    return run.info.not_run.size() + run.unlisted_gaps;
}

/// For a run that was merged or killed, or stored by a release that kept no judgement.
Judgement judgement_from_results(const Run& run, const Tally& tally) {
    Judgement judgement;
    for (const RunInfo& shard : run.info.shards) {
        if (shard.judgement) add_findings(judgement.findings, shard.judgement->findings);
    }
    if (run.info.shards.empty()) {
        for (const std::string& id : run.info.slower)
            judgement.findings.push_back({id, "slower", "", ""});
    }
    std::vector<std::string>& causes = judgement.causes;
    if (!judgement.findings.empty()) causes.push_back(findings_summary(judgement.findings));
    if (!run.info.driver_failures.empty()) causes.emplace_back("a driver failed");
    if (run.unlisted_gaps > 0 || !run.info.gaps.empty())
        causes.emplace_back("the run is incomplete");
    judgement.exit_code = causes.empty() ? tally.exit_code() : exit_failed;
    return judgement;
}

std::vector<DatedFolder> runs_named(const std::vector<std::string>& folders, const Warn& warn) {
    std::vector<std::string> all;
    for (const std::string& folder : folders) {
        const std::size_t before = all.size();
        if (!is_file(fs::path{folder} / run_file)) {
            for (const DatedFolder& night : nights_in(folder, warn)) all.push_back(night.folder);
        }
        if (all.size() == before) all.push_back(folder);
    }
    return in_time_order(all, warn);
}

}  // namespace

std::string verdict_line(const Judgement& judgement, const Tally& tally, std::uint64_t not_run) {
    std::vector<std::string> parts = judgement.causes;
    parts.push_back(tally.text());
    if (not_run > 0) parts.push_back(fmt::format("{} not run", not_run));
    return (judgement.exit_code == exit_ok ? "OK: " : "FAILED: ") + joined(parts, "; ");
}

std::string Report::verdict(const std::vector<Finding>& found) const {
    std::string line = verdict_line(judgement, tally, cases_not_run(latest));
    if (judgement.exit_code == exit_ok && !found.empty())
        line += "; but against earlier runs, " + findings_summary(found);
    return line;
}

std::vector<Finding> Report::findings() const {
    std::vector<Finding> all = judgement.findings;
    if (comparison) add_findings(all, findings_of(*comparison));
    return all;
}

Report gather_report(const std::vector<std::string>& folders, Samples samples, const Warn& warn) {
    const auto said = std::make_shared<std::set<std::string>>();
    const Warn warn_once = [said, warn](const std::string& warning) {
        // Readers word the cause differently; the place is what repeats.
        if (said->insert(warning.substr(0, warning.find(": a damaged"))).second) warn(warning);
    };
    std::vector<DatedFolder> runs = runs_named(folders, warn);
    if (runs.empty()) throw Refusal{"there is no run to report on"};
    Run latest = read_run(runs.back().folder, warn_once, runs.size() > 1 ? Samples::kept : samples);
    Tally tally;
    for (const Record& record : latest.records) tally.add(record);
    Judgement judgement = latest.info.judgement.value_or(judgement_from_results(latest, tally));

    // Older runs say more of an earlier driver than of tonight's noise.
    constexpr std::size_t most_compared = 10;
    std::vector<Run> earlier;
    for (std::size_t i = runs.size() - std::min(runs.size(), most_compared + 1);
         i + 1 < runs.size(); ++i) {
        earlier.push_back(read_run(runs[i].folder, warn_once));
    }
    std::optional<Comparison> comparison;
    if (!earlier.empty()) comparison = compare_runs(earlier, latest, default_threshold_percent);
    return {std::move(runs),      std::move(latest),     tally,
            std::move(judgement), std::move(comparison), warn_once};
}

std::vector<std::string> run_problems(const Report& report) {
    const Run& run = report.latest;
    std::vector<std::string> problems = run.info.driver_failures;
    if (const std::uint64_t missing = cases_not_run(run); missing > 0) {
        problems.push_back(fmt::format("the run is unfinished: {} not run, and {} with a result",
                                       counted(missing, "case"), run.records.size()));
    }
    for (const std::string& label : mixed_labels(run.records)) {
        problems.push_back(
            label +
            " stands for several models of device; each is compared only with its own kind");
    }
    for (const Finding& finding : report.findings()) {
        if (finding.kind == "vanished" || finding.kind == "gone")
            problems.push_back(
                fmt::format("{}: {} ({})", finding.kind, finding.id, finding.detail));
    }
    return problems;
}

std::vector<std::vector<const Record*>> failures_by_cause(const Run& run) {
    std::vector<std::vector<const Record*>> groups;
    std::unordered_map<std::string, std::size_t> positions;
    for (const Record& record : run.records) {
        if (!record.needs_a_look()) continue;
        const auto [position, fresh] = positions.emplace(record.cause(), groups.size());
        if (fresh) groups.emplace_back();
        groups[position->second].push_back(&record);
    }
    std::ranges::stable_partition(groups,
                                  [](const auto& alike) { return alike.front()->fails_the_run(); });
    return groups;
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
