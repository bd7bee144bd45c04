#include "supervisor/remote_case.hpp"

#include <cmath>

namespace runner {

RemoteCase::RemoteCase(WorkerProcess& worker, const Case& which)
    : worker_{&worker},
      deadline_{which.settings().seconds("timeout")},
      record_{blank_record(which)} {
    record_.host = host_name();
    record_.started = utc_now();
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
    try {
        answer = worker_->ask(request, std::move(body), deadline_).get<Step>();
    } catch (const CaseFailure& failure) {
        answer.ended = true;
        answer.outcome = worker_->progress();
        answer.outcome.status = failure.status();
        answer.outcome.reason = with_output(failure, *worker_);
        answer.outcome.outputs.clear();
    }
    harmless_ = answer.harmless;
    if (answer.ended) end(answer.outcome);
    return answer;
}

void RemoteCase::end(Outcome outcome) {
    ended_ = true;
    outcome.params.merge(record_.params);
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
    record_.expected = is_failure(record_.status) && !record_.expect_failure.empty();
    record_.log = worker_->output_tail();
    record_.duration_s = std::round(seconds_since(opened_) * 1e4) / 1e4;
}

}  // namespace runner
