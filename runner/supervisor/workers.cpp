#include "supervisor/workers.hpp"

#include <algorithm>

namespace runner {

WorkerProcess& Workers::worker_for(const Case& which) {
    if (worker_device_ != which.device->label || worker_plugin_ != which.job->plugin->identity()) {
        retire_worker();
    }
    worker_device_ = which.device->label;
    worker_plugin_ = which.job->plugin->identity();
    return worker_ && worker_->alive() ? *worker_ : worker_.emplace(which);
}

void Workers::note_ending(const Case& which, Status status, bool harmless) {
    if (is_failure(status) && !harmless) worker_.reset();
    constexpr int timeouts_before_probe = 3;
    Health& health = health_[which.device->label];
    if (status == Status::skipped) return;
    health.timeouts_in_a_row = status == Status::timeout ? health.timeouts_in_a_row + 1 : 0;
    if (health.timeouts_in_a_row < timeouts_before_probe) return;
    health.timeouts_in_a_row = 0;
    try {
        WorkerProcess{which}.ask(Request::probe, *which.device,
                                 std::clamp(which.settings().seconds("timeout"), 10.0, 60.0));
    } catch (const CaseFailure& failure) {
        health.cause_of_death = fmt::format(
            "not run: the device {} is dead; after {} timeouts in a row, a probe failed too ({})",
            which.device->label, timeouts_before_probe, failure.what());
    }
}

double Workers::measure_peak(const Device& device, double timeout_s) {
    retire_worker();
    try {
        return WorkerProcess{device.loaded_by()}.ask(Request::peak, device, timeout_s);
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
