// What a worker measures. Each function ends the case by throwing `CaseFailure`.
#pragma once

#include "worker/bench.hpp"

namespace runner {

class OpenWorkload {
public:
    virtual ~OpenWorkload() = default;

    /// With no device.
    virtual MemoryNeed plan() = 0;
    /// Planning may have changed it.
    [[nodiscard]] virtual std::uint64_t size() const = 0;
    /// The bench outlives the workload.
    virtual void set_up(Bench& bench) = 0;
    /// Before each iteration: overwrites any outputs that are not the bench's.
    virtual void poison() = 0;
    virtual void run() = 0;
    virtual void verify() = 0;
    virtual void save() = 0;
};

}  // namespace runner
