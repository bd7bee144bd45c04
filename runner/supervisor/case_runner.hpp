// Runs cases one after another, each in a worker that it can afford to lose.
#pragma once

#include "results/reading.hpp"
#include "supervisor/worker_process.hpp"

#include <map>
#include <optional>

namespace runner {

class CaseRunner {
public:
    explicit CaseRunner(Warn warn) : warn_{std::move(warn)} {}

    /// Whatever the plugin and the driver do, this returns a record.
    Record run(const Case& which, Sabotage sabotage = Sabotage::none);

    /// Bytes per second, or 0 after a warning.
    double measure_peak(const Device& device, double timeout_s);

    /// The next case gets a fresh worker.
    void retire_worker();

private:
    struct Health {
        int timeouts_in_a_row = 0;
        std::string cause_of_death;
    };

    void ask_worker(const Case& which, Sabotage sabotage, Record& record);
    void watch_health(const Case& which, Status status);

    Warn warn_;
    std::optional<WorkerProcess> worker_;
    std::string worker_device_;
    std::string worker_plugin_;
    std::map<std::string, Health> health_;
};

}  // namespace runner
