#include "worker/open_case.hpp"

#include "opencl/errors.hpp"
#include "worker/described_workload.hpp"
#include "worker/plugin_workload.hpp"

namespace runner {
namespace {

std::unique_ptr<Workload> make_workload(const Task& task, Outcome& outcome, Commons& commons) {
    if (task.description)
        return std::make_unique<DescribedWorkload>(task, outcome, commons.of_trials);
    return std::make_unique<PluginWorkload>(task, outcome);
}

/// A compiler's log can be endless, and its first errors are the ones that matter.
std::string bounded_reason(const std::string& reason) {
    constexpr std::size_t longest = 16384;
    if (reason.empty()) return "the plugin gave no reason";
    return reason.size() > longest ? reason.substr(0, longest) + "\n[cut short]" : reason;
}

}  // namespace

Step OpenCase::attempt(const std::function<void(Step&)>& action) {
    Step step;
    try {
        action(step);
        return step;
    } catch (const CaseFailure& failure) {
        outcome_.status = failure.status();
        outcome_.reason = bounded_reason(failure.what());
        step.harmless = failure.harmless;
    } catch (...) {
        // A description's fault, found before anything had touched the device.
        step.harmless = !workload_ && describes_;
        outcome_.reason = bounded_reason(current_error_text());
    }
    outcome_.outputs.clear();
    step.ended = true;
    step.outcome = outcome_;
    return step;
}

Step OpenCase::open(const Task& task, Commons& commons, const std::function<Session&()>& session) {
    return attempt([&](Step& step) {
        describes_ = task.description.has_value();
        workload_ = make_workload(task, outcome_, commons);
        const MemoryNeed planned = workload_->plan();
        workload_->set_up(bench_.emplace(task, session(), commons.buffers, planned, outcome_));
        step.shared_bytes = bench_->buffers().taken_over_bytes();
        publish(outcome_);
    });
}

Step OpenCase::sample(const Sampling& sampling) {
    return attempt([&](Step& step) {
        const auto start = Clock::now();
        for (std::uint64_t i = 0; i < sampling.count; ++i) {
            iterate(sampling, sampling.verified);
            if (sampling.seconds > 0 && seconds_since(start) >= sampling.seconds) break;
        }
        step.outcome.phases = bench_->phases().new_samples();
    });
}

Step OpenCase::close(const Sampling& sampling) {
    return attempt([&](Step& step) {
        iterate(sampling, true);
        if (!bench_->task().is_trial) workload_->save();
        step.ended = true;
        step.outcome = outcome_;
        step.outcome.status = Status::passed;
        step.outcome.phases = bench_->phases().summaries();
        step.outcome.telemetry = summary_of(readings_);
        step.outcome.kernels = bench_->phases().kernels().summaries();
    });
}

void OpenCase::iterate(const Sampling& sampling, bool verified) {
    const auto place_threads = [this] {
        const auto asked = bench_->task().settings.choice<Affinity>("affinity");
        outcome_.pinned_threads = bench_->session().place_threads(asked);
    };
    if (!has_run_) place_threads();
    const bool on_host = bench_->task().device.type == DeviceType::cpu;
    if (sampling.timed && on_host && !first_core_times_) first_core_times_ = core_times();
    const bool watched = sampling.timed && !bench_->task().is_trial;
    if (watched && !last_reading_) {
        bench_->session().sensors().begin();
        last_reading_ = Clock::now();
    }
    bench_->reset(verified);
    workload_->poison();
    bench_->mute_launches(sampling.muted);
    bench_->phases().begin_iteration(sampling.timed);
    workload_->run();
    bench_->phases().end_iteration();
    constexpr double between_readings_s = 0.25;
    if (watched && (verified || seconds_since(*last_reading_) > between_readings_s)) {
        readings_.push_back(bench_->session().sensors().read());
        last_reading_ = Clock::now();
    }
    // Some drivers start their threads at the first launch.
    if (!std::exchange(has_run_, true)) place_threads();
    if (verified && first_core_times_)
        outcome_.core_wait = core_times().wait_since(*first_core_times_);
    if (verified) verify();
}

/// A stray write or a changed input is the cause, where a wrong output is only the consequence.
void OpenCase::verify() {
    Buffers& buffers = bench_->buffers();
    try {
        workload_->verify();
    } catch (const CaseFailure& failure) {
        if (failure.status() != Status::wrong) throw;
        buffers.check_guards();
        const std::string changed = buffers.changed_input();
        if (changed.empty()) throw;
        throw CaseFailure{Status::wrong, "{}\nThen: {}", changed, failure.what()};
    }
    buffers.check_guards();
    const std::string changed = buffers.changed_input();
    if (changed.empty()) return;
    if (buffers.any_is_shared()) throw CaseFailure{Status::error, "{}", changed};
    // The verifier allows for it, so the plugin may keep state there on purpose.
    outcome_.warn(changed);
}

Planned plan_case(const Task& task) {
    Outcome unused;
    Commons none;
    const std::unique_ptr<Workload> workload = make_workload(task, unused, none);
    try {
        const MemoryNeed need = workload->plan();
        return {workload->size(), need.device_bytes, ""};
    } catch (const CaseFailure& failure) {
        // A skip is no fault of the config; the case will meet it again and record it.
        return {workload->size(), 0, failure.status() == Status::skipped ? "" : failure.what()};
    }
}

}  // namespace runner
