#include "supervisor/case_runner.hpp"

#include <algorithm>
#include <cmath>

namespace runner {

Record CaseRunner::run(const Case& which, Sabotage sabotage) {
    Record record = blank_record(which);
    record.host = host_name();
    record.started = utc_now();
    const auto start = Clock::now();
    record.reason = health_[which.device->label].cause_of_death;
    if (!record.reason.empty()) return record;

    ask_worker(which, sabotage, record);
    record.duration_s = std::round(seconds_since(start) * 1e4) / 1e4;
    record.expected = is_failure(record.status) && !record.expect_failure.empty();
    // After a failure, nothing in that process can be trusted.
    if (is_failure(record.status)) worker_.reset();
    watch_health(which, record.status);
    return record;
}

void CaseRunner::ask_worker(const Case& which, Sabotage sabotage, Record& record) {
    // One plugin to a worker, so that what one corrupts is not blamed on another.
    if (worker_device_ != which.device->label || worker_plugin_ != which.job->plugin->path) {
        retire_worker();
    }
    WorkerProcess& worker = worker_ ? *worker_ : worker_.emplace(which.device->library);
    worker_device_ = which.device->label;
    worker_plugin_ = which.job->plugin->path;
    Task task = task_for(which);
    task.sabotage = sabotage;
    try {
        Outcome outcome = worker.ask(Request::run, task, task.method.timeout_s);
        outcome.params.merge(record.params);
        static_cast<Outcome&>(record) = std::move(outcome);
    } catch (const CaseFailure& failure) {
        record.status = failure.status();
        record.reason = with_output(failure, worker);
    }
    record.log = worker.output_tail();
}

void CaseRunner::watch_health(const Case& which, Status status) {
    constexpr int timeouts_before_probe = 3;
    Health& health = health_[which.device->label];
    if (status == Status::skipped) return;
    health.timeouts_in_a_row = status == Status::timeout ? health.timeouts_in_a_row + 1 : 0;
    if (health.timeouts_in_a_row < timeouts_before_probe) return;
    health.timeouts_in_a_row = 0;
    try {
        WorkerProcess{which.device->library}.ask(
            Request::probe, *which.device, std::clamp(which.job->method.timeout_s, 10.0, 60.0));
    } catch (const CaseFailure& failure) {
        health.cause_of_death = fmt::format(
            "not run: the device {} is dead; after {} timeouts in a row, a probe failed too ({})",
            which.device->label, timeouts_before_probe, failure.what());
    }
}

double CaseRunner::measure_peak(const Device& device, double timeout_s) {
    retire_worker();
    try {
        return WorkerProcess{device.library}.ask(Request::peak, device, timeout_s);
    } catch (const CaseFailure& failure) {
        warn_(fmt::format("the peak bandwidth of {} was not measured: {}", device.label,
                          failure.what()));
        return 0;
    }
}

void CaseRunner::retire_worker() {
    if (!worker_) return;
    const std::string fault = worker_->retire();
    worker_.reset();
    if (!fault.empty()) {
        warn_(fmt::format("at exit, after its cases were verified and stored, the worker on {} {}",
                          worker_device_, fault));
    }
}

}  // namespace runner
