#include "tools/capture.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <atomic>
#include <csignal>

#include "capture/binaries.hpp"
#include "capture/journal_reader.hpp"
#include "capture/launch_list.hpp"
#include "capture/names.hpp"
#include "capture/pieces.hpp"
#include "capture/program_files.hpp"
#include "capture/watched_program.hpp"
#include "capture/workload_files.hpp"
#include "config/config_writer.hpp"
#include "profile/originals.hpp"
#include "programs/edits.hpp"
#include "supervisor/used_devices.hpp"
#include "system/interrupt.hpp"
#include "system/process.hpp"
#include "system/secrets.hpp"
#include "text/text.hpp"
#include "text/units.hpp"
#include "tools/header_server.hpp"
#include "tools/replay.hpp"
#include "tools/watching.hpp"

namespace runner {
namespace {

constexpr std::size_t short_list = 20;

/// Returns its wait status.
int run_watched(const CaptureRequest& request, WorkerCatalog& catalog, const fs::path& room,
                const fs::path& scratch) {
    TextMap variables =
        watching_variables(libraries_for_program(request.driver, catalog, request.list_timeout_s),
                           !request.driver.name.empty(), room);
    variables[watch::variable::kernels] = joined(request.kernels, "\n");
    if (request.launches)
        variables[watch::variable::launches] =
            fmt::format("{} {}", request.launches->first, request.launches->second);
    const ScratchFolder caches;
    if (request.out.empty()) {
        variables[watch::variable::launches] = "0 0";
    } else {
        variables.merge(cache_bypass_variables(caches.path()));
    }
    variables.insert(request.driver.env.begin(), request.driver.env.end());
    const HeaderServer headers{room, scratch};
    return run_in_foreground({.program = request.command.front(),
                              .arguments = request.command,
                              .environment = variables,
                              .keeps_input = true});
}

std::string captured_config(const CapturedJob& captured, const Description& workload,
                            const std::string& name, std::vector<std::string> remarks) {
    remarks.insert(remarks.end(), captured.signatures.begin(), captured.signatures.end());
    JobToWrite job{remarks, {{"name", name}}, workload};
    if (expected_contents(workload).empty()) job.settings["verify"] = "none";
    return config_yaml(job, "");
}

void remove_unused_data(const Description& workload, const fs::path& folder) {
    const std::vector<std::string> names = data_files(workload);
    const std::set<fs::path> used{names.begin(), names.end()};
    for (const fs::path& file : entries_of(folder / "data")) {
        if (!used.contains(file.lexically_relative(folder))) fs::remove(file);
    }
}

std::string replay_text(const Replayed& replayed, const Device& device) {
    const Record& record = replayed.record;
    if (record.status != Status::passed) {
        return fmt::format("Its replay on {} FAILED ({}): {}{}", device.label,
                           name_of(record.status), record.reason,
                           record.status == Status::wrong
                               ? "\nKernels that race give other results on each run."
                               : "");
    }
    std::string text = fmt::format("Its replay on {} passed{}.", device.label,
                                   record.verified ? "" : ", unverified");
    if (replayed.is_exact)
        text +=
            "\nIts floats have no tolerance, since the usual one would hide all that a kernel "
            "does.";
    for (const std::string& kernel : replayed.unverified_kernels)
        text += fmt::format(
            "\nNOTHING VERIFIES the kernel {}: the replay also passes without its launches.",
            kernel);
    return text;
}

/// Keeps them in the output, and returns what to say of them.
std::vector<std::string> keep_failed_builds(const std::vector<Recording>& processes,
                                            const fs::path& folder, const fs::path& out) {
    constexpr std::size_t most_shown = 1000;
    std::vector<FailedBuild> builds;
    for (const Recording& process : processes)
        builds.insert(builds.end(), process.failed_builds.begin(), process.failed_builds.end());
    if (builds.empty()) return {};
    const std::vector<fs::path> logs = place_failed_builds(builds, folder);
    return {fmt::format("{} failed. {}\n{}", counted(builds.size(), "build"),
                        out.empty() ? "--out keeps the sources."
                                    : "Sources, options and logs are in " +
                                          (out / captured::failed_builds).string() + ".",
                        trimmed(printable(read_file_start(folder / logs.back(), most_shown))))};
}

class Capture {
public:
    Capture(const CaptureRequest& request, WorkerCatalog& catalog, const CaptureObserver& observer,
            Recording recording)
        : request_{&request},
          catalog_{&catalog},
          observer_{&observer},
          recording_{std::move(recording)} {}

    /// Returns whether there was one.
    bool name_unmatched_globs() const {  // NOLINT(*-nodiscard)
        std::set<std::string> kernels;
        for (const SeenLaunch& launch : recording_.seen) kernels.insert(launch.kernel);
        bool any = false;
        for (const std::string& glob : request_->kernels) {
            if (std::ranges::any_of(
                    kernels, [&](const std::string& kernel) { return is_chosen(kernel, {glob}); }))
                continue;
            observer_->say(fmt::format("No kernel '{}' was launched{}", glob,
                                       suggestion(glob, {kernels.begin(), kernels.end()})));
            any = true;
        }
        return any;
    }

    void explain_nothing() const {
        for (const std::string& sentence : omissions(recording_, *request_))
            observer_->say(sentence);
        const bool shows_all = name_unmatched_globs();
        observer_->say("Nothing was captured. The launches were:\n" +
                       launch_list(recording_,
                                   shows_all ? std::vector<std::string>{} : request_->kernels,
                                   short_list));
    }

    void write(const WatchFolder& output, const ProgramsByBinary& known) {
        const fs::path& folder = output.draft();
        split_into_pieces(recording_);
        keep_what_launches_see(recording_);
        std::vector<std::string> notes = omissions(recording_, *request_);
        std::ranges::move(replace_binaries(recording_, known), std::back_inserter(notes));
        std::ranges::move(place_programs(recording_, folder), std::back_inserter(notes));
        write_originals(recording_, folder);
        const std::shared_ptr<const Device> device =
            find_used_device(recording_.devices.front(), request_->driver, *catalog_);
        constexpr double build_timeout_s = 600;
        if (device) read_signatures(recording_, folder, *device, build_timeout_s, observer_->warn);

        CapturedJob job = describe_recording(recording_, folder);
        for (const auto& [number, buffer] : recording_.buffers) {
            if (buffer.is_mixed)
                notes.push_back(fmt::format(
                    "{} is compared byte for byte, since kernels use it for floats and for another "
                    "type.",
                    buffer.name));
        }
        const auto write_config = [&, head = remarks(notes)](const Description& workload) {
            write_file(folder / captured::config,
                       captured_config(
                           job, workload,
                           Names{}.fresh(program_name(without_secrets(request_->command))), head),
                       own_file);
            return folder / captured::config;
        };
        std::optional<Replayed> replayed;
        if (device)
            replayed = replay_capture(job, write_config, *device, *catalog_, observer_->warn);
        if (!device) write_config(job.workload);
        remove_unused_data(job.workload, folder);
        output.commit();

        for (const std::string& note : notes) observer_->say(note);
        name_unmatched_globs();
        if (request_->kernels.empty() && !request_->launches)
            observer_->say("Choose among these with --kernel GLOB and --launches A..B:\n" +
                           launch_list(recording_, {}, short_list));
        observer_->say(fmt::format("Wrote {}, with {} of the program's {} launch{}.",
                                   (fs::path{request_->out} / captured::config).string(),
                                   recording_.recorded_launches(), recording_.launches,
                                   recording_.launches == 1 ? "" : "es"));
        if (recording_.devices.size() > 1)
            observer_->say("They ran on " + devices_text() +
                           ". The workload runs them all on one device.");
        if (!replayed)
            return observer_->say(
                fmt::format("It was NOT replayed: no device here is called {}.", devices_text()));
        for (const std::string& warning : replayed->record.warnings) observer_->warn(warning);
        observer_->say(replaced(replay_text(*replayed, *device), fs::absolute(folder).string(),
                                request_->out));
    }

private:
    [[nodiscard]] std::string devices_text() const {
        std::vector<std::string> names;
        std::ranges::transform(recording_.devices, std::back_inserter(names), &UsedDevice::name);
        return joined(names, " and ");
    }

    [[nodiscard]] std::vector<std::string> remarks(const std::vector<std::string>& notes) const {
        const std::string command = shell_command(without_secrets(request_->command));
        std::vector<std::string> all{
            "Captured from: " + command,
            fmt::format("Each `expect` is what {} computed. The tolerances of floats",
                        devices_text()),
            "allow for another device's rounding; tighten them where you know better."};
        all.insert(all.end(), notes.begin(), notes.end());
        return all;
    }

    const CaptureRequest* request_;
    WorkerCatalog* catalog_;
    const CaptureObserver* observer_;
    Recording recording_;
};

void make_use_of(const CaptureRequest& request, WorkerCatalog& catalog,
                 const CaptureObserver& observer, const WatchFolder& folder,
                 std::vector<Recording> processes) {
    const std::string& program = request.command.front();
    if (processes.empty()) {
        return observer.say(
            fmt::format("{} made no OpenCL call, or it picks its drivers itself by setting "
                        "OCL_ICD_VENDORS. Nothing was captured.",
                        program));
    }
    const ProgramsByBinary known = programs_by_binary(processes);
    const std::vector<std::string> failures =
        keep_failed_builds(processes, folder.draft(), request.out);
    std::ranges::for_each(failures, observer.say);
    const auto has_launches = [](const Recording& one) { return one.recorded_launches() > 0; };
    if (!failures.empty() && !request.out.empty() && std::ranges::none_of(processes, has_launches))
        folder.commit();
    if (std::ranges::all_of(processes, [](const Recording& one) { return one.launches == 0; })) {
        for (const Recording& process : processes)
            std::ranges::for_each(omissions(process, request), observer.say);
        return observer.say(program + " launched no kernel. Nothing was captured.");
    }
    std::erase_if(processes, [](const Recording& one) { return one.launches == 0; });
    Recording& busiest = *std::ranges::max_element(processes, {}, [](const Recording& one) {
        return std::pair{one.recorded_launches(), one.launches};
    });
    if (processes.size() > 1)
        observer.warn(
            fmt::format("{} processes launched kernels; this is of the one that launched most",
                        processes.size()));
    if (request.out.empty())
        return observer.show_list(launch_list(busiest, request.kernels, SIZE_MAX));
    const bool has_any = busiest.recorded_launches() > 0;
    Capture capture{request, catalog, observer, std::move(busiest)};
    has_any ? capture.write(folder, known) : capture.explain_nothing();
}

}  // namespace

int capture(const CaptureRequest& request, WorkerCatalog& catalog,
            const CaptureObserver& observer) {
    WatchFolder folder{request.out};
    const fs::path room = folder.new_room();
    const int status = run_watched(request, catalog, room, folder.draft() / ".headers");
    if (WIFSIGNALED(status))
        observer.say(fmt::format("{} {}.", request.command.front(), ending_text(status)));
    make_use_of(request, catalog, observer, folder, read_recordings(room));
    return status;
}

}  // namespace runner
