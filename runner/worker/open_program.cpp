#include "worker/open_program.hpp"

#include "opencl/errors.hpp"
#include "system/activity.hpp"
#include "system/host.hpp"
#include "text/output_log.hpp"
#include "text/text.hpp"

#include <unistd.h>

namespace runner {

void OpenProgram::check_devices(const ProgramRun& run) const {
    if (run.devices.empty()) {
        throw CaseFailure{
            Status::error, "the program {}",
            run.called_opencl ? "enqueued no command on this driver" : "made no OpenCL call"};
    }
    if (std::ranges::count(run.devices, task_.device.name, &UsedDevice::name) == 0) {
        throw CaseFailure{
            Status::error,
            "the program chose the device {}, and the case is for {}; give the job that 'device'",
            run.devices.front().name, task_.device.name};
    }
}

void OpenProgram::run_once(bool timed, Reply& reply) {
    const Activity activity{"the program"};
    const std::string pattern = task_.settings.choice<Verify>("verify") == Verify::none
                                    ? ""
                                    : task_.settings.text("prints");
    OutputLog output{pattern};
    const ProgramRun run =
        run_profiled({std::get<ProgramCommand>(task_.workload),
                      {task_.device.library},
                      true,
                      {},
                      task_.settings.text("edits"),
                      {},
                      task_.scratch},
                     [&](const ProcessSpec& process) {
                         return run_with_output(process, [&](std::string_view piece) {
                             output.add(piece);
                             write_all(STDERR_FILENO, piece);
                         });
                     });
    outcome_.profile = run.profile;
    reply.backtrace = run.backtrace;
    for (const std::string& warning : run.warnings) outcome_.warn(warning);
    if (run.failure) {
        CaseFailure failure = *run.failure;
        if (!run.has_bad_edit && output.bytes() > 0)
            failure.reason += "; its output ends:\n" + output.tail();
        throw CaseFailure{failure};
    }
    check_devices(run);
    outcome_.verified = !pattern.empty();
    if (outcome_.verified && !output.matching_line()) {
        throw CaseFailure{FailureKind::wrong_result, "output",
                          fmt::format("no line of its output contains '{}'; it ends:\n{}", pattern,
                                      output.tail())};
    }
    if (outcome_.verified) ++outcome_.verified_iterations;
    if (timed) add_sample(run.profile, outcome_);
}

Reply OpenProgram::sample(const Sampling& sampling) {
    Reply reply;
    const std::size_t before =
        outcome_.phases.empty() ? 0 : outcome_.phases.front().samples_ns.size();
    try {
        const auto start = Clock::now();
        for (std::uint64_t i = 0; i < sampling.count && (i == 0 || sampling.seconds == 0 ||
                                                         seconds_since(start) < sampling.seconds);
             ++i)
            run_once(sampling.timed, reply);
    } catch (...) {
        const CaseFailure failure = current_failure();
        outcome_.fail(failure, failure.status == Status::wrong ? Stage::verify : Stage::run);
        reply.ended = true;
        reply.outcome = outcome_;
        return reply;
    }
    for (const Phase& phase : outcome_.phases) {
        Phase& fresh = reply.outcome.phases.emplace_back();
        fresh.name = phase.name;
        std::ranges::copy(std::span{phase.samples_ns}.subspan(before),
                          std::back_inserter(fresh.samples_ns));
    }
    return reply;
}

Reply OpenProgram::close() {
    Reply reply = sample({});
    if (std::exchange(reply.ended, true)) return reply;
    finish_samples(reply.outcome = outcome_);
    return reply;
}

}  // namespace runner
