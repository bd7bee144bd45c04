#include "supervisor/remote_case.hpp"

#include "supervisor/oclgrind.hpp"
#include "system/backtrace.hpp"
#include "system/output.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <cmath>

namespace runner {
namespace {

void mention_translation(Outcome& outcome) {
    const bool translated = outcome.build_route == Route::spir || outcome.build_route == Route::ptx;
    if (!translated || (outcome.status != Status::wrong && outcome.status != Status::crashed))
        return;
    outcome.reason += fmt::format(
        "\nThe module was translated to {} for this driver, and the fault may lie in that; "
        "try build: source, or a driver that takes SPIR-V",
        name_of(outcome.build_route));
}

}  // namespace

Record started_record(const Case& test_case) {
    Record record = blank_record(test_case);
    record.host = host_name();
    record.started = utc_now();
    return record;
}

RemoteCase::RemoteCase(Worker& worker, const Case& test_case, const WorkerOptions& options)
    : worker_{&worker},
      is_wrapped_{!options.wrap.empty()},
      is_simulated_{test_case.device->is_oclgrind()},
      log_{std::make_shared<OutputLog>(test_case.job->settings.text("fail_on_log"), is_simulated_)},
      secrets_{Secrets::known(test_case.device->driver_env, options.wrap)},
      deadline_{test_case.settings().seconds("timeout")},
      record_{started_record(test_case)} {
    secrets_.hide_in(record_.method["wrap"] = options.wrap);
    if (const ProgramCommand* program = test_case.job->workload->program())
        secrets_.add_from_arguments(program->words);
    if (is_wrapped_) record_.warn("it ran under " + options.wrap);
    Task task = task_for(test_case);
    task.keep_builds = options.keep_builds;
    if (test_case.job->workload->program()) {
        scratch_ = std::make_unique<ScratchFolder>();
        task.scratch = scratch_->path();
    }
    const Reply opened = ask(Request::open, task);
    handle_ = opened.handle;
    shared_bytes_ = opened.shared_bytes;
}

void RemoteCase::sample(Sampling sampling) {
    if (ended_ || sampling.count == 0) return;
    sampling.handle = handle_;
    const std::vector<Phase> fresh = ask(Request::sample, sampling).outcome.phases;
    phases_.resize(fresh.size());
    for (std::size_t i = 0; i < fresh.size(); ++i) {
        phases_[i].name = fresh[i].name;
        std::ranges::copy(fresh[i].samples_ns, std::back_inserter(phases_[i].samples_ns));
    }
}

void RemoteCase::close() {
    if (!ended_) ask(Request::close, Sampling{.handle = handle_});
}

Reply RemoteCase::ask(Request request, Json body) {
    Reply reply;
    worker_->log = log_;
    try {
        reply = worker_->exchange(request, std::move(body), deadline_).get<Reply>();
    } catch (CaseFailure& failure) {
        failure.reason = worker_->with_output(failure);
        reply.ended = true;
        reply.outcome = worker_->progress();
        reply.outcome.fail(failure, request == Request::open ? Stage::set_up : Stage::run);
        if (failure.status == Status::crashed) record_.backtrace = worker_->backtrace();
    }
    if (reply.outcome.failure.kind == FailureKind::cannot_write)
        throw WriteFailure{"{}", reply.outcome.reason};
    harmless_ = reply.harmless;
    if (!reply.backtrace.empty()) record_.backtrace = readable_backtrace(reply.backtrace);
    if (reply.ended) end(reply.outcome);
    return reply;
}

void RemoteCase::end(Outcome outcome) {
    ended_ = true;
    outcome.params.merge(record_.params);
    for (const std::string& warning : record_.warnings) outcome.warn(warning);
    if (outcome.build_route == Route::unknown) outcome.build_route = record_.build_route;
    mention_translation(outcome);

    const std::string wrapper_fault = is_wrapped_ ? worker_->retire() : "";
    if (const auto& line = log_->matching_line(); line && !is_failure(outcome.status))
        outcome.fail({FailureKind::log_match, "", *line}, Stage::exit);
    if (is_simulated_ && has_oclgrind_reports(log_->whole())) {
        // It counts its reports, and says no more after a limit.
        worker_->retire();
        const std::optional<CaseFailure> report = oclgrind_report(log_->whole());
        if (report && outcome.failure.kind != FailureKind::log_match)
            outcome.fail(*report, Stage::run);
        if (!report && log_->whole().find("suppressing further errors") != std::string::npos)
            outcome.warn(
                "Oclgrind reached its limit of reports on reads before an atomic exchange, and "
                "said no more");
    }
    if (!wrapper_fault.empty() && !is_failure(outcome.status))
        outcome.fail({FailureKind::wrapper, "", wrapper_fault}, Stage::exit);

    static_cast<Outcome&>(record_) = std::move(outcome);
    if (!record_.phases.empty()) record_.iterations = record_.phases.front().samples_ns.size();
    record_.duration_s = std::round(seconds_since(opened_) * 1e4) / 1e4;
    record_.log = log_->tail();
    record_.hold_against_expectations();
    for (std::string* text :
         {&record_.log, &record_.reason, &record_.failure.subject, &record_.build_log})
        secrets_.hide_in(*text);
    for (std::string& warning : record_.warnings) secrets_.hide_in(warning);
}

Record unmeasured_record(const Case& test_case, const CaseFailure& why) {
    Record record = started_record(test_case);
    record.fail(why, why.failure.stage);
    return record;
}

}  // namespace runner
