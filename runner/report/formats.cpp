#include "report/formats.hpp"

#include "model/failure.hpp"
#include "results/groups.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>

namespace runner {

namespace {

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

void add_earlier_runs(Report& report) {
    const double threshold_percent =
        report.latest.info.criteria.value_or(Criteria{}).threshold_percent;
    const fs::path latest = resolved_path(fs::path{report.latest.folder} / run_file).parent_path();
    report.nights = {report.runs, latest.parent_path(), report.warn};
    report.history = judge_history(report.nights, threshold_percent);
    if (report.comparison || is_file(latest / levels_file)) return;

    // Older runs say more of an earlier driver than of tonight's noise.
    constexpr std::size_t most_compared = 10;
    const auto before = std::span{report.runs}.first(report.runs.size() - 1);
    std::vector<Run> earlier;
    for (const DatedFolder& run : before.last(std::min(before.size(), most_compared)))
        earlier.push_back(read_run(run.folder, report.warn));
    report.comparison = compare_runs(earlier, report.latest, threshold_percent);
    add_findings(report.remarks, report.history.findings);
    add_findings(report.remarks, findings_of(*report.comparison));
}

}  // namespace

std::string Report::verdict() const {
    std::string line = verdict_line(judgement, tally);
    if (judgement.exit_code != exit_ok || remarks.empty()) return line;
    return line + "; but against earlier runs, " + joined(judge(remarks).causes);
}

std::vector<Finding> Report::regressions() const {
    std::vector<Finding> all = judgement.findings;
    add_findings(all, remarks);
    std::erase_if(all, [](const Finding& finding) { return finding.id.empty(); });
    return all;
}

Report gather_report(const std::vector<std::string>& folders, Samples samples, const Warn& warn) {
    const Warn warn_once = [said = std::make_shared<std::set<std::string>>(),
                            warn](const std::string& warning) {
        if (said->insert(warning).second) warn(warning);
    };
    const std::vector<DatedFolder> runs = runs_named(folders, warn);
    if (runs.empty()) throw Refusal{"there is no run to report on"};
    Report report{
        runs, read_run(runs.back().folder, warn_once, runs.size() > 1 ? Samples::kept : samples),
        warn_once};
    report.tally = tally_of(report.latest);
    report.judgement = judgement_of(report.latest);
    report.comparison = read_comparison(report.latest.folder);
    if (runs.size() > 1) add_earlier_runs(report);
    return report;
}

std::vector<std::string> run_failures(const Judgement& judgement) {
    std::vector<std::string> lines;
    for (const Finding& finding : judgement.findings) {
        if (finding.id.empty())
            lines.push_back(finding.detail.empty() ? name_of(finding.kind) : finding.detail);
    }
    return lines;
}

std::vector<std::string> run_notes(const Report& report) {
    std::vector<std::string> notes;
    if (const Tally& tally = report.tally; tally.not_run > 0)
        notes.push_back(fmt::format("the run is unfinished: {} not run, and {} with a result",
                                    counted(tally.not_run, "case"), tally.total));
    for (const std::string& label : mixed_labels(report.latest.records))
        notes.push_back(
            label +
            " is the label of several models of device; each is compared only with its own kind");
    return notes;
}

std::vector<std::vector<const Record*>> failures_by_cause(const Run& run) {
    std::vector<std::vector<const Record*>> groups;
    std::map<std::pair<Failure, std::string>, std::size_t> positions;
    for (const Record& record : run.records) {
        if (!record.needs_a_look()) continue;
        const std::string rest = joined({record.outcome_word(), record.expectation_text(),
                                         record.name, record.kernel_digest, record.earlier_failure,
                                         record.backtrace.empty() ? "" : record.backtrace.front()});
        const auto [position, fresh] = positions.try_emplace({record.failure, rest}, groups.size());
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
