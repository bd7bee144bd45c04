#include "run/run.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "cli/run_output.hpp"
#include "run/shards.hpp"
#include "system/interrupt.hpp"
#include "system/process.hpp"
#include "text/numbers.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

namespace runner {
namespace {

struct RunOptions : RunRequest {
    CatalogOptions catalog;
    bool json = false;
    bool quiet = false;
    bool verbose = false;
};

void check_usage(const RunOptions& options) {
    check_case_options(options.matrix);
    if (!options.history.empty() && (options.out || !options.baselines.empty() || options.shard)) {
        throw Refusal{
            "--history picks the folder and the baselines of a whole run, so it takes no --out, "
            "--baseline or --shard"};
    }
    if (const std::string& wrap = options.schedule.workers.wrap; !wrap.empty()) {
        const std::string script =
            "set -- " + wrap +
            "\nwhile case $1 in *=*) ;; *) false; esac; do shift; done; command -v \"$1\"";
        if (run_process({"/bin/sh", {"sh", "-c", script}}).wait_status != 0)
            throw Refusal{"--wrap {}: there is no such command", wrap};
    }
    if (options.out && options.out->empty()) throw Refusal{"--out is empty"};
    if (options.resume != Resume::no && !options.out && options.history.empty()) {
        throw Refusal{
            "--resume and --rerun-failed need --out or --history, to name the folder to continue"};
    }
}

int run_configs(RunOptions options) {
    check_usage(options);
    const std::string& wrap = options.schedule.workers.wrap;
    if (!wrap.empty()) {
        options.schedule.peak = PeakPolicy::never;
        options.schedule.parallel_devices = false;
    }
    catch_interruptions();
    IdleWorkers idle;
    options.schedule.workers.idle = &idle;
    PlannedRun run = [&] {
        WorkerCatalog catalog = options.catalog.open(wrap);
        if (wrap.empty()) catalog.leave_workers_in(idle);
        return plan_run(options, catalog, print_warning);
    }();
    if (options.dry_run) {
        print_case_list(run.cases, options.json, options.quiet);
        return run.lacks_driver ? exit_failed : exit_ok;
    }
    Progress progress{options.quiet, !wrap.empty()};
    const RunEnding ending = carry_out(options, std::move(run), progress.observer());
    print_run(ending, options.json, options.verbose);
    const int code = ending.judgement.exit_code;
    if (const std::uint64_t not_run = ending.tally.not_run; not_run > 0) {
        print_diagnostic(fmt::format(
            "stopped with {} not run; to continue, add --resume{}", counted(not_run, "case"),
            options.history.empty() ? " --out " + shell_word(ending.folder.string()) : ""));
    } else if (code == exit_refused) {
        print_diagnostic("runner: every case was skipped");
    }
    return code;
}

}  // namespace

Action declare_run(CLI::App& app) {
    const auto options = std::make_shared<RunOptions>();
    MatrixRequest& request = options->matrix;
    ScheduleOptions& schedule = options->schedule;
    Criteria& criteria = options->criteria;
    const auto add_parsed = [&](const char* name, const char* value_name, const char* help,
                                const std::function<void(const std::string&)>& read) {
        app.add_option_function<std::string>(name, read, help)->type_name(value_name);
    };
    declare_case_options(app, request);
    add_parsed("--out", "DIR", "Results folder (a new one under results/)",
               [options](const std::string& text) { options->out = text; });
    app.add_flag("--dry-run", options->dry_run, "Check the configs and list their cases");
    app.add_flag_callback(
        "--resume", [options] { options->resume = std::max(options->resume, Resume::missing); },
        "Run only what --out has no result for");
    app.add_flag_callback(
        "--rerun-failed", [options] { options->resume = Resume::missing_and_failed; },
        "Resume, and repeat the failures");
    add_parsed("--shard", "I/N", "Run part I, from 1, of N parts of about equal cost",
               [options](const std::string& text) { options->shard = parse_shard(text); });
    app.add_flag("--parallel-devices", schedule.parallel_devices, "Run separate GPUs at once");
    add_parsed("--max-time", "TIME", "Start no case after this long: 90s, 8h",
               [&schedule](const std::string& text) { schedule.max_time_s = parse_seconds(text); });
    add_repeated(app, "--baseline", "DIR", options->baselines,
                 "Compare with this earlier run; repeat it for several");
    add_parsed("--history", "DIR",
               "Run into a new folder here, and compare it with the accepted levels",
               [options](const std::string& text) {
                   if (text.empty()) throw Refusal{"--history is empty"};
                   options->history = text;
               });
    add_threshold(app, criteria.threshold_percent);
    add_parsed("--versus", "SETTING",
               "Compare the values of kernel, build, params.NAME or another setting, side by side",
               [&request](const std::string& text) {
                   if (text.empty()) throw Refusal{"--versus is empty"};
                   request.overrides.versus = text;
               });
    add_threshold(app, criteria.versus_threshold_percent, "--versus-threshold");
    app.add_flag("--fail-slower", criteria.fail_slower,
                 "Exit with 1 if versus finds a side slower than the first");
    app.add_flag("--require-complete", criteria.require_complete,
                 "Exit with 1 if --max-time leaves cases unrun");
    app.add_flag("--bisect")->description("Exit with 125 in place of 2, for `git bisect run`");
    app.add_flag_callback(
        "--peak", [&schedule] { schedule.peak = PeakPolicy::always; },
        "Measure peak bandwidth even for a single case");
    app.add_flag_callback(
        "--no-peak", [&schedule] { schedule.peak = PeakPolicy::never; },
        "Do not measure peak bandwidth");
    options->catalog.declare(app);
    app.add_flag("--json", options->json, "Print JSON in place of tables");
    add_parsed("--keep-builds", "DIR", "Save each program's source, build log and binary",
               [&schedule](const std::string& text) {
                   if (text.empty()) throw Refusal{"--keep-builds is empty"};
                   schedule.workers.keep_builds = fs::absolute(text);
               });
    app.add_option_function<std::string>(
           "--wrap",
           [options](const std::string& text) {
               if (trimmed(text).empty()) throw Refusal{"--wrap is empty"};
               options->schedule.workers.wrap = text;
           },
           "Start each case's worker under this, as 'gdb --args', with no deadline")
        ->type_name("COMMAND")
        ->take_last();
    app.add_flag("--verbose", options->verbose,
                 "Show compiler warnings, each kernel's share, and what kernels print");
    app.add_flag("--quiet", options->quiet, "Show no progress");
    return [options] { return run_configs(*options); };
}

}  // namespace runner
