// How long this process's threads have run, and how long they have waited for a core.
#pragma once

namespace runner {

struct CoreTimes {
    double running_ns = 0;
    double waiting_ns = 0;

    /// Waiting over running, to two places; 0 if too little has run to tell.
    [[nodiscard]] double wait_since(const CoreTimes& start) const;
};

/// Zeros where the system keeps no account.
CoreTimes core_times();

}  // namespace runner
