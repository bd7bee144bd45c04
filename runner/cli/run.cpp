#include "cli/baseline.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "cli/run_output.hpp"
#include "config/numbers.hpp"
#include "supervisor/interrupt.hpp"
#include "supervisor/run_file.hpp"
#include "supervisor/shards.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <unordered_set>

namespace runner {
namespace {

struct RunOptions {
    MatrixRequest request;
    CatalogOptions catalog;
    CampaignOptions campaign;
    std::optional<std::string> out;
    std::optional<ShardChoice> shard;
    std::vector<std::string> baselines;
    double threshold_percent = default_threshold_percent;
    bool dry_run = false;
    bool json = false;
    bool quiet = false;
};

void check_usage(const RunOptions& options) {
    if (options.request.configs.empty() && options.request.assignments.empty()) {
        throw Refusal{"name a config, as in `runner configs/merklize.yaml`; see runner --help"};
    }
    if (options.out && options.out->empty()) throw Refusal{"--out is empty"};
    if ((options.campaign.resume || options.campaign.rerun_failed) && !options.out) {
        throw Refusal{"--resume and --rerun-failed need --out, to name the folder to continue"};
    }
    for (const std::string& baseline : options.baselines) {
        if (options.out &&
            resolved_path(fs::path{baseline} / "") == resolved_path(fs::path{*options.out} / "")) {
            throw Refusal{"{} cannot be its own --baseline", baseline};
        }
    }
}

struct PlannedRun {
    std::vector<Case> cases;
    Json info;
    bool lacks_driver = false;
};

PlannedRun plan_run(const RunOptions& options) {
    WorkerCatalog catalog = options.catalog.open();
    Matrix matrix = build_matrix(options.request, catalog);
    for (const DriverFailure& failure : catalog.inventory().failures)
        print_warning(failure.message);
    for (const std::string& warning : matrix.warnings) print_warning(warning);
    if (matrix.cases.empty() && !matrix.lacks_driver) {
        const auto& filters = options.request.filters;
        throw Refusal{"there is no case to run{}",
                      filters.empty() ? ": all are excluded"
                                      : " with '" + joined(filters, "' and '") + "' in its id"};
    }
    Json info = options.dry_run ? Json::object() : describe_run(matrix, catalog.inventory());
    if (options.shard) {
        info["shard"] = {{"index", options.shard->index},
                         {"count", options.shard->count},
                         {"cases_in_run", matrix.cases.size()}};
        matrix.cases = take_shard(std::move(matrix.cases), *options.shard);
        info["cases"] = matrix.cases.size();
    }
    return {std::move(matrix.cases), std::move(info), matrix.lacks_driver};
}

Comparison judge_run(Baseline& baseline, const RunOptions& options, const PlannedRun& run,
                     Campaign& campaign, Progress& progress) {
    std::unordered_set<std::string> planned;
    for (const Case& which : run.cases) planned.insert(which.id);
    const bool narrowed = options.shard || !options.request.filters.empty();
    baseline.keep_only([&](const std::string& id) {
        return planned.contains(id) ? campaign.has_result(id) : !narrowed;
    });
    return baseline.judge(
        campaign.folder(), run.cases, [&](const std::vector<const Case*>& suspects) {
            if (!options.quiet) {
                print_diagnostic("measuring " + counted(suspects.size(), "suspect") + " again");
            }
            progress.begin(suspects);
            campaign.measure_again(suspects);
            progress.erase_bar();
        });
}

int run_configs(const RunOptions& options) {
    check_usage(options);
    std::optional<Baseline> baseline;
    if (!options.baselines.empty()) baseline.emplace(options.baselines, options.threshold_percent);
    catch_interruptions();
    PlannedRun run = plan_run(options);
    if (options.dry_run) {
        print_case_list(run.cases, options.json, options.quiet);
        return run.lacks_driver ? exit_failed : exit_ok;
    }

    Progress progress{options.quiet};
    Campaign campaign{options.out ? fs::path{*options.out} : ResultsFolder::make_fresh("results"),
                      std::move(run.info), options.campaign, progress.observer()};
    const std::vector<const Case*> pending = campaign.pending(run.cases);
    progress.begin(pending);
    campaign.run(pending);
    progress.erase_bar();

    RunEnding ending{.folder = campaign.folder(), .not_run = campaign.close()};
    if (baseline && interrupting_signal() == 0) {
        ending.comparison = judge_run(*baseline, options, run, campaign, progress);
    }
    if (interrupting_signal() != 0) ending.comparison.reset();
    const Tally tally = print_run(ending, options.json);
    if (run.lacks_driver || (ending.comparison && ending.comparison->got_worse()))
        return exit_failed;
    if (run.cases.empty()) return exit_ok;
    if (tally.exit_code() == exit_refused && ending.not_run == 0) {
        print_diagnostic("runner: every case was skipped");
    }
    return tally.exit_code();
}

}  // namespace

Action declare_run(CLI::App& app) {
    const auto options = std::make_shared<RunOptions>();
    MatrixRequest& request = options->request;
    CampaignOptions& campaign = options->campaign;
    const auto add_parsed = [&](const char* name, const char* value_name, const char* help,
                                const std::function<void(const std::string&)>& read) {
        app.add_option_function<std::string>(name, read, help)->type_name(value_name);
    };
    app.add_option("CONFIG", request.configs, "YAML files; all their cases run")->type_name("");
    add_parsed("--out", "DIR", "Results folder (a new one under results/)",
               [options](const std::string& text) { options->out = text; });
    add_repeated(app, "--device", "SELECTOR", request.devices,
                 "auto, all, gpu, cpu, part of a name, a label, or indices as 1:0");
    add_repeated(app, "--set", "KEY=VALUE", request.assignments,
                 "Override a config key: sizes=2^10, params.type=u32");
    add_repeated(app, "--filter", "TEXT", request.filters, "Only cases whose id contains this");
    app.add_flag("--dry-run", options->dry_run, "Check the configs and list their cases");
    app.add_flag("--resume", campaign.resume, "Run only what --out has no result for");
    app.add_flag("--rerun-failed", campaign.rerun_failed, "Resume, and repeat the failures");
    add_parsed("--shard", "I/N", "Run part I, from 1, of N parts of about equal cost",
               [options](const std::string& text) { options->shard = parse_shard(text); });
    app.add_flag("--parallel-devices", campaign.parallel_devices, "Run separate GPUs at once");
    add_parsed("--max-time", "TIME", "Start no case after this long: 90s, 8h",
               [&campaign](const std::string& text) { campaign.max_time_s = parse_seconds(text); });
    add_repeated(app, "--baseline", "DIR", options->baselines,
                 "Compare with this earlier run; repeat it for several");
    add_threshold(app, options->threshold_percent);
    app.add_flag_callback(
        "--peak", [&campaign] { campaign.peak = PeakPolicy::always; },
        "Measure peak bandwidth even for a single case");
    app.add_flag_callback(
        "--no-peak", [&campaign] { campaign.peak = PeakPolicy::never; },
        "Do not measure peak bandwidth");
    options->catalog.declare(app);
    app.add_flag("--json", options->json, "Print JSON in place of tables");
    app.add_flag("--quiet", options->quiet, "Show no progress");
    return [options] { return run_configs(*options); };
}

}  // namespace runner
