#include "supervisor/remote_case.hpp"

#include <cmath>

namespace runner {

RemoteCase::RemoteCase(WorkerProcess& worker, const Case& which)
    : worker_{&worker},
      deadline_{which.settings().seconds("timeout")},
      record_{blank_record(which)} {
    record_.host = host_name();
    record_.started = utc_now();
    if (const std::string pattern = which.job->settings.text("fail_on_log"); !pattern.empty())
        fails_on_ = std::make_shared<LinePattern>(pattern);
    if (!which.job->wrap.empty()) record_.warn("it ran under " + which.job->wrap);
    worker.start_afresh();
    const Step opened = step(Request::open, task_for(which));
    handle_ = opened.handle;
    shared_bytes_ = opened.shared_bytes;
}

void RemoteCase::sample(Sampling sampling) {
    if (ended_ || sampling.count == 0) return;
    sampling.handle = handle_;
    const std::vector<Phase> fresh = step(Request::sample, sampling).outcome.phases;
    phases_.resize(fresh.size());
    for (std::size_t i = 0; i < fresh.size(); ++i) {
        phases_[i].name = fresh[i].name;
        std::ranges::copy(fresh[i].samples_ns, std::back_inserter(phases_[i].samples_ns));
    }
}

void RemoteCase::close(bool muted) {
    if (!ended_) step(Request::close, Sampling{.handle = handle_, .muted = muted});
}

Step RemoteCase::step(Request request, Json body) {
    Step answer;
    worker_->watch_output(fails_on_);
    try {
        answer = worker_->ask(request, std::move(body), deadline_).get<Step>();
    } catch (const CaseFailure& failure) {
        answer.ended = true;
        answer.outcome = worker_->progress();
        answer.outcome.status = failure.status();
        answer.outcome.reason = with_output(failure, *worker_);
        answer.outcome.outputs.clear();
        if (failure.status() == Status::crashed) record_.backtrace = worker_->backtrace();
    }
    harmless_ = answer.harmless;
    if (answer.ended) end(answer.outcome);
    return answer;
}

void RemoteCase::end(Outcome outcome) {
    ended_ = true;
    outcome.params.merge(record_.params);
    for (const std::string& warning : record_.warnings) outcome.warn(warning);
    if (outcome.build_route == Route::unknown) outcome.build_route = record_.build_route;
    const bool translated = outcome.build_route == Route::spir || outcome.build_route == Route::ptx;
    if (translated && (outcome.status == Status::wrong || outcome.status == Status::crashed)) {
        outcome.reason += fmt::format(
            "\nThe module was translated to {} for this driver, and the fault may lie in that; "
            "try build: source, or a driver that takes SPIR-V",
            name_of(outcome.build_route));
    }
    static_cast<Outcome&>(record_) = std::move(outcome);
    if (!record_.phases.empty()) record_.iterations = record_.phases.front().samples_ns.size();
    record_.duration_s = std::round(seconds_since(opened_) * 1e4) / 1e4;
    read_log();
}

void RemoteCase::see_worker_out() {
    const std::string fault = worker_->retire();
    read_log();
    if (!fault.empty()) fail_after_all("the worker's wrapper " + fault);
}

void RemoteCase::read_log() {
    record_.log = worker_->output_tail();
    record_.hold_against_expectations();
    if (!fails_on_) return;
    if (const std::optional<std::string>& line = fails_on_->found())
        fail_after_all("its output matches fail_on_log: " + *line);
}

void RemoteCase::fail_after_all(const std::string& reason) {
    if (is_failure(record_.status)) return;
    record_.status = Status::error;
    record_.reason = reason;
    record_.phases.clear();
    record_.kernels.clear();
    record_.outputs.clear();
    record_.iterations = 0;
    record_.hold_against_expectations();
}

}  // namespace runner
