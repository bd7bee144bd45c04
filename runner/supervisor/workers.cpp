#include "supervisor/workers.hpp"

#include "supervisor/idle_workers.hpp"
#include "supervisor/worker_process.hpp"

#include <algorithm>

namespace runner {

Workers::Workers(Warn warn, WorkerOptions options, Start start)
    : warn_{std::move(warn)}, options_{std::move(options)}, start_{std::move(start)} {
    if (start_) return;
    start_ = [wrap = options_.wrap,
              idle = options_.idle](const Driver& driver) -> std::unique_ptr<Worker> {
        if (auto worker = idle == nullptr ? nullptr : idle->take(driver)) return worker;
        return std::make_unique<WorkerProcess>(driver, wrap);
    };
}

Worker& Workers::worker_for(const Case& test_case) {
    if (worker_device_ != test_case.device->label ||
        worker_plugin_ != test_case.job->workload->identity()) {
        retire_worker();
    }
    worker_device_ = test_case.device->label;
    worker_plugin_ = test_case.job->workload->identity();
    if (!worker_ || !worker_->alive()) worker_ = start(*test_case.device);
    return *worker_;
}

Workers& Workers::of_trusted_device() {
    if (!trusted_) trusted_ = std::make_unique<Workers>(warn_);
    return *trusted_;
}

void Workers::note_ending(const Case& test_case, Status status, bool harmless) {
    if (is_failure(status) && !harmless) worker_.reset();
    constexpr int timeouts_before_probe = 3;
    Health& health = health_[test_case.device->label];
    if (status == Status::skipped) return;
    health.timeouts_in_a_row = status == Status::timeout ? health.timeouts_in_a_row + 1 : 0;
    if (health.timeouts_in_a_row < timeouts_before_probe) return;
    health.timeouts_in_a_row = 0;
    try {
        start(*test_case.device)
            ->ask(Request::probe, *test_case.device,
                  std::clamp(test_case.settings().seconds("timeout"), 10.0, 60.0));
    } catch (const CaseFailure& failure) {
        health.cause_of_death.emplace(
            FailureKind::dead_device, test_case.device->label,
            fmt::format("after {} timeouts in a row, a probe failed too ({})",
                        timeouts_before_probe, failure.reason));
    }
}

double Workers::measure_peak(const Device& device, double timeout_s) {
    retire_worker();
    try {
        return start(device)->ask(Request::peak, device, timeout_s);
    } catch (const CaseFailure& failure) {
        warn_(fmt::format("the peak bandwidth of {} was not measured: {}", device.label,
                          failure.what()));
        return 0;
    }
}

void Workers::retire_worker() {
    if (!worker_) return;
    const std::string fault = worker_->retire();
    worker_.reset();
    if (!fault.empty()) {
        warn_(fmt::format("at exit, after its cases were verified and stored, the worker on {} {}",
                          worker_device_, fault));
    }
}

}  // namespace runner
