#include "judge/history.hpp"

#include "judge/judgement.hpp"
#include "judge/phase_history.hpp"

#include <algorithm>
#include <set>

namespace runner {
namespace {

/// By id. With `passing_only`, the last that found the case passing.
std::map<std::string, LastAcceptance> last_acceptances(const NightTable& table, bool passing_only) {
    std::map<std::string, LastAcceptance> all;
    const std::vector<Night>& nights = table.nights;
    for (const Acceptance& given : table.acceptances) {
        const auto own = std::ranges::find(nights, given.run, &Night::name);
        const auto next =
            own != nights.end() && own->started == given.started
                ? own + 1
                : std::ranges::upper_bound(nights, given.started, {}, &Night::started);
        for (const auto& [id, levels] : given.levels_ns) {
            if (!passing_only || !levels.empty())
                all[id] = {static_cast<std::size_t>(next - nights.begin()), &levels};
        }
    }
    return all;
}

/// Follows a case through the nights.
struct StatusHistory {
    bool has_passed = false;  ///< Since it was last accepted as failing or gone.
    bool failure_is_accepted = false;
    bool passes = false;
    std::optional<FindingKind> problem{};
    std::size_t since = 0;

    void accept(bool as_passing) {
        has_passed = as_passing;
        failure_is_accepted = !as_passing;
        problem.reset();
    }

    /// A case that has passed must go on passing, and a failure counts in any case.
    void add(NightlyStatus status, std::size_t night) {
        passes = status == NightlyStatus::passed;
        if (passes) accept(true);
        const bool had_problem = std::exchange(problem, std::nullopt).has_value();
        if (status == NightlyStatus::failed && !failure_is_accepted) problem = FindingKind::failing;
        if (status == NightlyStatus::skipped && has_passed) problem = FindingKind::skipped;
        if (status == NightlyStatus::absent && has_passed) problem = FindingKind::gone;
        if (!had_problem) since = night;
    }
};

StatusHistory status_history(const std::string& id, const NightTable& table,
                             LastAcceptance acceptance) {
    StatusHistory history;
    std::size_t night = acceptance.nights;
    if (acceptance.levels_ns != nullptr)
        history.accept(history.passes = !acceptance.levels_ns->empty());
    if (table.kept_levels.contains(id) && table.kept_after > night) history.accept(true);
    for (; night < table.nights.size(); ++night) {
        const NightlyStatus status = table.cases.at(id).entries[night].status;
        const Night& run = table.nights[night];
        const bool is_left_out = status == NightlyStatus::absent &&
                                 !(run.whole && passes_filters(id, run.filters, run.excludes));
        if (!is_left_out || !history.has_passed) history.add(status, night);
    }
    return history;
}

/// The history's own kinds are worked out anew.
bool outlasts_its_night(const Finding& finding) {
    return finding.since.empty() && finding.kind != FindingKind::interrupted;
}

}  // namespace

HistoryVerdict judge_history(const NightTable& table, double threshold_percent) {
    HistoryVerdict verdict;
    verdict.nights = table.nights;
    verdict.cases = table.cases.size();
    verdict.acceptances = table.acceptances;
    verdict.accepted_levels = table.kept_levels;

    std::map<std::string, LastAcceptance> accepted = last_acceptances(table, false);
    std::set<std::string> passing;
    for (const auto& [id, of_case] : table.cases) {
        const StatusHistory history = status_history(id, table, accepted[id]);
        verdict.latest_ns[id];
        verdict.accepted_levels[id];
        if (!history.has_passed) verdict.accepted_levels.erase(id);
        if (history.passes) passing.insert(id);
        if (!history.problem) continue;
        const std::string& since = table.nights[history.since].name;
        verdict.findings.push_back({*history.problem, id, "", "since " + since, 0, since});
    }

    std::map<std::string, LastAcceptance> accepted_passing = last_acceptances(table, true);
    const AllSeries all = find_series(table);
    const std::string* counted = nullptr;
    for (const TimeSeries& series : all.series) {
        judge_phase_history(series, table, accepted_passing[*series.id],
                            std::log1p(threshold_percent / 100), passing.contains(*series.id),
                            verdict);
        if (std::exchange(counted, series.id) != series.id)
            ++verdict.cases_on[series.setup->device];
    }

    std::vector<Finding> of_latest = table.latest_findings;
    std::erase_if(of_latest, [&](const Finding& finding) {
        return !outlasts_its_night(finding) || accepted[finding.id].nights == table.nights.size();
    });
    add_findings(verdict.findings, of_latest);

    std::ranges::copy_if(
        all.odd_nights, std::back_inserter(verdict.odd_nights), [&](const OddNight& odd) {
            return std::max(odd.ratio, 1 / odd.ratio) >= 1 + threshold_percent / 100;
        });
    std::ranges::stable_sort(verdict.odd_nights, {}, &OddNight::night);
    std::ranges::stable_sort(verdict.level_changes, {}, &LevelChange::night);
    return verdict;
}

std::vector<Run> accepted_runs(const HistoryVerdict& verdict) {
    std::map<std::size_t, std::set<std::pair<std::string_view, std::string_view>>> wanted;
    for (const auto& [id, phases] : verdict.accepted_nights) {
        for (const auto& [phase, nights] : phases) {
            for (const std::size_t night : nights) wanted[night].emplace(id, phase);
        }
    }
    std::vector<Run> runs;
    for (const auto& entry : wanted) {
        Run& run = runs.emplace_back(read_run(verdict.nights[entry.first].folder, ignore_warning));
        run.earlier_passes.clear();
        for (Record& record : run.records)
            std::erase_if(record.phases, [&](const Phase& phase) {
                return !entry.second.contains({record.id, phase.name});
            });
        std::erase_if(run.records, [](const Record& record) { return record.phases.empty(); });
        run.records.shrink_to_fit();
    }
    return runs;
}

bool is_too_early_to_tell(const std::string& phase, std::size_t earlier_nights, double ratio) {
    constexpr std::size_t enough_nights = 5;
    constexpr double beyond_a_busy_host = 4;
    return phase != "kernel" && earlier_nights < enough_nights && ratio < beyond_a_busy_host;
}

}  // namespace runner
