#include "experiments/run.hpp"

#include "experiments/retest.hpp"
#include "supervisor/interrupt.hpp"
#include "supervisor/run_description.hpp"
#include "supervisor/shards.hpp"
#include "text/text.hpp"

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

}  // namespace

int RunEnding::exit_code(const Tally& tally) const {
    if (lacks_driver || (comparison && comparison->got_worse())) return exit_failed;
    return empty_shard ? exit_ok : tally.exit_code();
}

PlannedRun plan_run(const RunRequest& request, Catalog& catalog, const Warn& warn) {
    // First, so that a wrong name costs no night.
    std::vector<Run> baselines = read_baselines(request, warn);
    Matrix matrix = build_matrix(request.matrix, catalog);
    const Inventory& inventory = catalog.inventory();
    for (const DriverFailure& failure : inventory.failures) warn(failure.message);
    for (const std::string& warning : inventory.warnings) warn(warning);
    for (const std::string& warning : matrix.warnings) warn(warning);
    if (matrix.cases.empty() && !matrix.lacks_driver) {
        throw Refusal{"there is no case to run{}",
                      matrix.filters.empty()
                          ? ": all are excluded"
                          : " with '" + joined(matrix.filters, "' and '") + "' in its id"};
    }
    PlannedRun run{{}, matrix.lacks_driver, std::move(baselines)};
    if (!request.dry_run)
        run.info = describe_run(matrix, inventory, run.files.emplace(matrix.cases));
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
    Campaign campaign{request.out ? fs::path{*request.out} : ResultsFolder::make_fresh("results"),
                      std::move(run.info), std::move(*run.files), request.campaign, observer};
    campaign.run(campaign.pending(run.cases), Experiment::single);
    RunEnding ending{.folder = campaign.folder(),
                     .not_run = campaign.close(run.cases),
                     .lacks_driver = run.lacks_driver,
                     .empty_shard = run.cases.empty()};
    if (!run.baselines.empty() && interrupting_signal() == 0) {
        const bool narrowed = request.shard || !request.matrix.filters.empty();
        ending.comparison = judge_with_retests(campaign, run.cases, narrowed,
                                               std::move(run.baselines), request.threshold_percent);
    }
    if (interrupting_signal() != 0) ending.comparison.reset();
    return ending;
}

}  // namespace runner
