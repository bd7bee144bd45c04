// Keeps a worker from case to case for as long as it can be trusted, and watches the devices.
#pragma once

#include "results/reading.hpp"
#include "supervisor/worker_process.hpp"

#include <map>
#include <optional>

namespace runner {

class Workers {
public:
    explicit Workers(Warn warn) : warn_{std::move(warn)} {}

    /// One plugin to a worker, so that what one corrupts is not blamed on another.
    WorkerProcess& worker_for(const Case& which);
    /// After each case. Unless a failure was `harmless`, its worker goes.
    void note_ending(const Case& which, Status status, bool harmless);
    /// Why the device is given up; "" if it is not.
    std::string cause_of_death(const Device& device) {
        return health_[device.label].cause_of_death;
    }

    /// Bytes per second, or 0 after a warning.
    double measure_peak(const Device& device, double timeout_s);

    /// The next case gets a fresh worker.
    void retire_worker();
    /// The same, for one that is in no state to be asked.
    void discard_worker() { worker_.reset(); }

private:
    struct Health {
        int timeouts_in_a_row = 0;
        std::string cause_of_death;
    };

    Warn warn_;
    std::optional<WorkerProcess> worker_;
    std::string worker_device_;
    std::string worker_plugin_;
    std::map<std::string, Health> health_;
};

}  // namespace runner
