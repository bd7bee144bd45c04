// runner profile
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "profile/program_run.hpp"
#include "profile/trace.hpp"
#include "report/profile_text.hpp"
#include "results/folder.hpp"
#include "run/run.hpp"
#include "supervisor/drivers.hpp"
#include "supervisor/remote_case.hpp"
#include "supervisor/used_devices.hpp"
#include "system/backtrace.hpp"
#include "system/secrets.hpp"
#include "text/numbers.hpp"
#include "text/text.hpp"

#include <unistd.h>

namespace runner {
namespace {

struct ProfileOptions {
    std::vector<std::string> command;
    std::optional<std::string> out;
    std::string trace;
    std::string edits;
    std::vector<std::string> drivers;
};

void check_profile_options(const ProfileOptions& options) {
    if (options.out && options.out->empty()) throw Refusal{"--out is empty"};
    if (options.out && !first_stored_file(*options.out).empty())
        throw Refusal{"{} already holds results; use another --out folder", *options.out};
    if (!options.edits.empty() && !is_folder(options.edits))
        throw Refusal{"--edits: there is no folder {}", options.edits};
    if (!options.trace.empty()) check_trace_path(options.trace);
}

/// As the run of a job with this program. Returns the folder.
fs::path store_profile(const ProfileOptions& options, const ProgramRun& ran, const Device& device,
                       const std::string& started, WorkerCatalog& catalog) {
    RunRequest request;
    request.out = options.out;
    Overrides& overrides = request.matrix.overrides = overrides_for(device);
    std::vector<std::string> words;
    words.reserve(options.command.size());
    for (const std::string& word : options.command) words.push_back(json_text(word));
    overrides.assignments.insert(
        overrides.assignments.end(),
        {"program=[" + joined(words) + "]",
         "name=" + as_set_value(program_name(without_secrets(options.command))), "iterations=1",
         "warmup=0"});
    if (!options.edits.empty())
        overrides.assignments.push_back("edits=" + as_set_value(options.edits));
    PlannedRun run = plan_run(request, catalog, ignore_warning);
    Record record = started_record(run.cases.at(0));
    record.started = started;
    record.duration_s = ran.profile.wall_ns / 1e9;
    record.profile = ran.profile;
    record.warnings = ran.warnings;
    record.backtrace = readable_backtrace(ran.backtrace);
    if (ran.failure) {
        record.fail(*ran.failure, Stage::run);
    } else {
        add_sample(ran.profile, record);
        finish_samples(record);
        record.verified = false;
        record.iterations = 1;
        record.stopped = Stopped::fixed;
    }

    return store_alone(request, std::move(run), record, print_warning);
}

std::string capture_command(const ProfileOptions& options, const std::string& top_kernel) {
    const std::string kernel = top_kernel.substr(0, top_kernel.find('#'));
    std::vector<std::string> words{runner_as_typed(), "capture", "--kernel", kernel,
                                   "--launches",      "1..10",   "--out",    kernel};
    for (const std::string& driver : options.drivers)
        words.insert(words.end(), {"--driver", driver});
    return shell_command(words) + " -- " + shell_command(without_secrets(options.command));
}

int run_profile(const ProfileOptions& options) {
    check_profile_options(options);
    const Driver driver = only_driver(options.drivers);
    const CatalogOptions usual;
    WorkerCatalog catalog = usual.open();
    const std::string started = utc_now();
    const ProgramRun ran =
        run_profiled({{options.command, "", !options.edits.empty()},
                      libraries_for_program(driver, catalog, parse_seconds(usual.timeout)),
                      !driver.name.empty(),
                      driver.env,
                      options.edits.empty() ? "" : resolved_path(options.edits),
                      options.trace},
                     [](ProcessSpec process) {
                         process.keeps_input = true;
                         return run_in_foreground(process);
                     });
    for (const std::string& warning : ran.warnings) print_warning(warning);
    const std::string name = program_name(without_secrets(options.command));
    if (!ran.called_opencl)
        print_diagnostic(
            name +
            " made no OpenCL call, or it picks its drivers itself by setting OCL_ICD_VENDORS.");
    if (ran.called_opencl) {
        std::set<std::string> devices;
        for (const UsedDevice& device : ran.devices) devices.insert(one_line(device.name));
        write_all(STDERR_FILENO,
                  fmt::format("\n{} on {}\n{}", name,
                              devices.empty() ? "no device"
                                              : joined({devices.begin(), devices.end()}, " and "),
                              profile_text(ran.profile, Style::for_descriptor(STDERR_FILENO))));
    }
    if (ran.failure && ran.failure->status == Status::crashed) {
        Record crashed;
        crashed.fail(*ran.failure, Stage::run);
        crashed.backtrace = readable_backtrace(ran.backtrace);
        print_diagnostic(crashed.fault_text());
    }
    if (const auto device =
            ran.devices.empty() ? nullptr : find_used_device(ran.devices.front(), driver, catalog))
        print_diagnostic("results: " +
                         one_line(store_profile(options, ran, *device, started, catalog).string()));
    if (!options.trace.empty())
        print_diagnostic("trace for ui.perfetto.dev: " + one_line(options.trace));
    if (ran.has_bad_edit) throw Refusal{"{}", ran.failure.value().reason};
    if (!ran.profile.kernels.empty())
        print_diagnostic("To work on the top kernel:\n  " +
                         capture_command(options, ran.profile.kernels.front().name));
    return exit_code_of(ran.wait_status);
}

}  // namespace

Action declare_profile(CLI::App& app) {
    const auto options = std::make_shared<ProfileOptions>();
    app.positionals_at_end();
    app.add_option("PROGRAM", options->command, "After --: the program and its arguments")
        ->type_name("")
        ->required();
    app.add_option("--out", options->out, "Results folder (a new one under results/)")
        ->type_name("DIR");
    app.add_option("--trace", options->trace, "Also write a timeline that Perfetto opens")
        ->type_name("FILE");
    app.add_option("--edits", options->edits,
                   "A capture's folder, whose edited sources replace the program's")
        ->type_name("DIR");
    add_driver_option(app, options->drivers);
    return [options] { return run_profile(*options); };
}

}  // namespace runner
