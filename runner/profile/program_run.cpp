#include "profile/program_run.hpp"

#include "capture/journal_reader.hpp"
#include "capture/launch_list.hpp"
#include "capture/watched_program.hpp"
#include "profile/originals.hpp"
#include "profile/totals.hpp"
#include "profile/trace.hpp"
#include "stats/summary.hpp"
#include "system/host.hpp"
#include "system/output.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <sys/wait.h>

namespace runner {
namespace {

void put_edits(const std::vector<EditedSource>& edits, const fs::path& folder) {
    for (const EditedSource& edit : edits) {
        write_file(folder / edit.original, edit.text, own_file);
        for (const std::string& binary : edit.binaries) {
            write_file(folder / binary, edit.text, own_file);
            write_file(folder / (binary + watch::edit_options), edit.options, own_file);
        }
    }
}

/// "" if there is none.
std::string fault_of_edits(const std::vector<EditedSource>& edits,
                           const std::vector<Recording>& processes, bool has_ended_well) {
    std::set<std::string> used;
    for (const Recording& process : processes) {
        if (!process.failed_builds.empty())
            return "an edited source does not build:\n" +
                   read_data(process.failed_builds.front().log);
        used.insert(process.edits_used.begin(), process.edits_used.end());
    }
    const auto is_used = [&](const std::string& name) { return used.contains(name); };
    for (const EditedSource& edit : edits) {
        const auto is_used_alike = [&](const EditedSource& other) {
            return other.file == edit.file &&
                   (is_used(other.original) || std::ranges::any_of(other.binaries, is_used));
        };
        if (has_ended_well && std::ranges::none_of(edits, is_used_alike))
            return edit.file.string() +
                   " matches no source that the program built; capture it again if its kernels "
                   "have changed";
    }
    return "";
}

void read_processes(std::vector<Recording>& processes, double wall_ns, ProgramRun& run) {
    ProgramTotals totals;
    // In the order of their starts, so that kernels of one name are numbered alike each time.
    std::ranges::sort(processes, {}, [](const Recording& process) {
        return ProgramTotals{process.folder}.started_ns;
    });
    for (const Recording& process : processes) {
        totals.add(ProgramTotals{process.folder});
        run.devices.insert(run.devices.end(), process.devices.begin(), process.devices.end());
        if (run.backtrace.empty() && run.wait_status != 0)
            run.backtrace = read_file(process.folder / watch::backtrace_file);
        for (const std::string& sentence : left_out_sentences(process))
            run.warnings.push_back("the profile lacks " + sentence);
        if (!process.stopped.empty())
            run.warnings.push_back("the profile lacks a driver's calls: " + process.stopped);
    }
    if (totals.untimed_commands > 0)
        run.warnings.push_back("the driver gave no real times for " +
                               counted(totals.untimed_commands, "command"));
    run.called_opencl = !processes.empty();
    run.profile = totals.profile(wall_ns);
}

}  // namespace

ProgramRun run_profiled(const ProgramRunRequest& request,
                        const std::function<int(const ProcessSpec&)>& run) {
    const ScratchFolder scratch{request.scratch};
    const fs::path room = scratch.path() / "room";
    for (const char* name : {"room", "edits", "caches"}) make_folder(scratch.path() / name);
    ProcessSpec process{
        .program = request.command.words.front(),
        .arguments = request.command.words,
        .environment = watching_variables(request.libraries, request.are_asked_for, room),
        .folder = request.command.folder};
    process.environment[watch::variable::profile] = request.trace.empty() ? "totals" : "trace";
    process.environment.insert(request.variables.begin(), request.variables.end());
    if (request.command.bypasses_caches)
        process.environment.merge(cache_bypass_variables(scratch.path() / "caches"));
    const std::vector<EditedSource> edits = edited_sources(request.edits);
    put_edits(edits, scratch.path() / "edits");
    if (!edits.empty()) process.environment[watch::variable::edits] = scratch.path() / "edits";

    ProgramRun ran;
    const auto start = Clock::now();
    ran.wait_status = run(process);
    const double wall_ns = std::round(seconds_since(start) * 1e9);

    std::vector<Recording> processes = read_recordings(room);
    read_processes(processes, wall_ns, ran);
    if (!request.trace.empty())
        write_trace(
            processes,
            static_cast<std::uint64_t>(std::chrono::nanoseconds{start.time_since_epoch()}.count()),
            request.trace);
    if (!request.edits.empty() && edits.empty())
        ran.warnings.push_back("nothing in " + request.edits.string() + " has been edited");
    const std::string ending = "the program " + ending_text(ran.wait_status);
    if (const std::string fault = fault_of_edits(edits, processes, ran.wait_status == 0);
        !fault.empty()) {
        ran.failure = CaseFailure{Status::error, "{}", fault};
        ran.has_bad_edit = true;
    } else if (WIFSIGNALED(ran.wait_status) || !ran.backtrace.empty()) {
        ran.failure.emplace(FailureKind::crash, "", ending);
    } else if (ran.wait_status != 0) {
        ran.failure = CaseFailure{Status::error, "{}", ending};
    }
    return ran;
}

void add_sample(const Profile& profile, Outcome& outcome) {
    const std::array<std::pair<const char*, double>, 4> times{{{"wall", profile.wall_ns},
                                                               {"kernel", profile.kernel_ns},
                                                               {"transfer", profile.transfer_ns},
                                                               {"build", profile.build_ns}}};
    outcome.phases.resize(times.size());
    for (std::size_t i = 0; i < times.size(); ++i) {
        Phase& phase = outcome.phases[i];
        phase.name = times.at(i).first;
        phase.clock =
            phase.name == "wall" || phase.name == "build" ? PhaseClock::host : PhaseClock::device;
        phase.samples_ns.push_back(times.at(i).second);
        for (auto* unknown : {&phase.command_sums_ns, &phase.walls_ns, &phase.lead_ins_ns})
            unknown->push_back(0);
        phase.bytes = 0;
    }
    for (const ProfiledTransfers& transfers : profile.transfers)
        outcome.phases[2].bytes += transfers.bytes;
    for (const ProfiledKernel& kernel : profile.kernels) {
        KernelFacts& facts = outcome.kernels[kernel.name];
        facts.launches = kernel.launches;
        facts.local_bytes = kernel.local_bytes;
        facts.private_bytes = kernel.private_bytes;
        facts.times_ns.push_back(kernel.total_ns);
    }
}

void finish_samples(Outcome& outcome) {
    for (Phase& phase : outcome.phases) summarise(phase);
    for (auto& [name, kernel] : outcome.kernels) kernel.median_ns = median(kernel.times_ns);
    outcome.status = Status::passed;
}

}  // namespace runner
