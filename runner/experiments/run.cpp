#include "experiments/run.hpp"

#include "compare/findings.hpp"
#include "experiments/retest.hpp"
#include "supervisor/interrupt.hpp"
#include "supervisor/run_description.hpp"
#include "supervisor/shards.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

namespace runner {
namespace {

std::vector<Run> read_baselines(const RunRequest& request, const Warn& warn) {
    for (const std::string& baseline : request.baselines) {
        if (request.out &&
            resolved_path(fs::path{baseline} / "") == resolved_path(fs::path{*request.out} / "")) {
            throw Refusal{"{} cannot be its own --baseline", baseline};
        }
    }
    std::vector<Run> runs = read_runs(request.baselines, warn);
    if (runs.empty() && !request.baselines.empty()) warn("no --baseline is left to compare with");
    return runs;
}

void say_nothing(const std::string& /*warning*/) {}

fs::path folder_for(const RunRequest& request) {
    if (request.history.empty())
        return request.out ? fs::path{*request.out} : ResultsFolder::make_fresh("results");
    if (request.campaign.resume || request.campaign.rerun_failed) {
        const std::vector<DatedFolder> nights = nights_in(request.history, say_nothing);
        if (!nights.empty() &&
            (request.campaign.rerun_failed || !read_run_file(nights.back().folder).complete))
            return nights.back().folder;
    }
    return ResultsFolder::make_fresh(request.history);
}

std::optional<Comparison> compare_with_accepted(const RunRequest& request,
                                                const std::vector<Case>& cases,
                                                Campaign& campaign) {
    std::vector<Run> accepted = accepted_runs(
        read_history(request.history, request.threshold_percent, say_nothing, campaign.folder()),
        say_nothing);
    if (accepted.empty()) return std::nullopt;
    Comparison comparison =
        judge_with_retests(campaign, cases, true, std::move(accepted), request.threshold_percent);
    // The history knows which of these are new, and which accepted.
    comparison.stopped_passing.clear();
    comparison.vanished.clear();
    return comparison;
}

Judgement judge(const RunRequest& request, const PlannedRun& run, const RunEnding& ending) {
    Judgement judgement;
    std::vector<std::string>& causes = judgement.causes;
    if (ending.standing && !ending.standing->troubles.empty()) {
        judgement.findings = findings_of(*ending.standing);
        causes.push_back(trouble_summary(*ending.standing));
    }
    if (ending.comparison && ending.comparison->got_worse()) {
        const auto standing = static_cast<std::ptrdiff_t>(judgement.findings.size());
        add_findings(judgement.findings, findings_of(*ending.comparison));
        const std::vector<Finding> fresh{judgement.findings.begin() + standing,
                                         judgement.findings.end()};
        if (!fresh.empty()) causes.push_back(findings_summary(fresh) + " in this run");
    }
    if (request.fail_slower && ending.tally.lost_versus > 0)
        causes.push_back(counted(ending.tally.lost_versus, "side") + " slower than the first");
    if (run.lacks_driver) causes.emplace_back("a driver failed");
    if (request.require_complete && ending.not_run > 0)
        causes.emplace_back("the run is incomplete");
    const int by_statuses = run.cases.empty() ? exit_ok : ending.tally.exit_code();
    judgement.exit_code = causes.empty() ? by_statuses : exit_failed;
    if (interrupting_signal() != 0) {
        causes.emplace_back("it was interrupted");
        judgement.exit_code = exit_by_signal + interrupting_signal();
    }
    return judgement;
}

}  // namespace

PlannedRun plan_run(const RunRequest& request, Catalog& catalog, const Warn& warn) {
    // First, so that a wrong name costs no night.
    std::vector<Run> baselines = read_baselines(request, warn);
    if (!request.history.empty()) {
        if (is_file(fs::path{request.history} / run_file))
            throw Refusal{"--history {} is one run; name the folder that holds the runs",
                          request.history};
        read_acceptances(request.history);
    }
    Matrix matrix = build_matrix(request.matrix, catalog);
    if (request.fail_slower && !matrix.lacks_driver &&
        std::ranges::all_of(matrix.cases, [](const Case& which) { return which.contest == 0; })) {
        throw Refusal{"--fail-slower needs two sides to compare; see --versus"};
    }
    for (const std::string& warning : matrix.warnings) warn(warning);
    if (request.dry_run) {
        for (const std::string& sentence : matrix.unused_expectations) warn(sentence);
    }
    if (matrix.cases.empty() && !matrix.lacks_driver) {
        throw Refusal{"there is no case to run{}",
                      matrix.filters.empty()
                          ? ": all are excluded"
                          : " with '" + joined(matrix.filters, "' and '") + "' in its id" +
                                (matrix.excludes.empty() ? "" : " that is not excluded")};
    }
    PlannedRun run{{}, matrix.lacks_driver, std::move(baselines)};
    if (!request.dry_run) run.info = describe_run(matrix, run.files.emplace(matrix.cases));
    run.cases = std::move(matrix.cases);
    if (request.shard) {
        run.info.shard = {request.shard->index, request.shard->count, run.cases.size()};
        run.cases = take_shard(std::move(run.cases), *request.shard);
        run.info.cases = run.cases.size();
    }
    return run;
}

RunEnding carry_out(const RunRequest& request, PlannedRun run, const CampaignObserver& observer) {
    if (const std::string& folder = request.matrix.keep_builds; !folder.empty()) {
        std::error_code error;
        fs::create_directories(folder, error);
        if (error) throw Refusal{"cannot make the folder {}: {}", folder, error.message()};
    }
    Campaign campaign{folder_for(request), std::move(run.info), std::move(*run.files),
                      request.campaign, observer};
    campaign.run(campaign.pending(run.cases), Experiment::single);
    const std::uint64_t not_run = campaign.close(run.cases);
    const bool in_history = !request.history.empty();
    std::optional<Comparison> comparison;
    std::optional<Standing> standing;
    if (in_history && interrupting_signal() == 0) {
        comparison = compare_with_accepted(request, run.cases, campaign);
        standing = read_history(request.history, request.threshold_percent, observer.warn);
    }
    if (!run.baselines.empty() && interrupting_signal() == 0) {
        const bool narrowed = request.shard || request.matrix.is_filtered();
        comparison = judge_with_retests(campaign, run.cases, narrowed, std::move(run.baselines),
                                        request.threshold_percent);
    }
    if (interrupting_signal() != 0) comparison.reset();
    RunEnding ending{campaign.folder(),   not_run,
                     in_history,          std::move(comparison),
                     std::move(standing), {campaign.folder(), observer.warn}};
    ending.records.for_each([&](const Record& record) { ending.tally.add(record); });
    ending.judgement = judge(request, run, ending);
    campaign.note_judgement(ending.judgement);
    return ending;
}

}  // namespace runner
