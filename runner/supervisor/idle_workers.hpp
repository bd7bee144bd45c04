// Workers that have listed a driver's devices. One of them can go on to run cases, so that its
// driver need not start a second time.
#pragma once

#include "model/device.hpp"
#include "supervisor/worker.hpp"

#include <mutex>
#include <vector>

namespace runner {

class IdleWorkers {
public:
    void add(const Driver& driver, std::unique_ptr<Worker> worker) {
        const std::scoped_lock lock{mutex_};
        workers_.emplace_back(driver, std::move(worker));
    }

    /// Null if that driver has none. All the others end.
    std::unique_ptr<Worker> take(const Driver& driver) {
        const std::scoped_lock lock{mutex_};
        for (auto& [own, worker] : std::exchange(workers_, {})) {
            if (own.library == driver.library && own.env == driver.env) return std::move(worker);
        }
        return nullptr;
    }

    void clear() {
        const std::scoped_lock lock{mutex_};
        workers_.clear();
    }

private:
    std::mutex mutex_;
    std::vector<std::pair<Driver, std::unique_ptr<Worker>>> workers_;
};

}  // namespace runner
