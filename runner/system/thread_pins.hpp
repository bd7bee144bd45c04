// Keeps a CPU driver's threads off each other's cores. Linux often wakes two of them on one core,
// which doubles a short kernel's time.
#pragma once

#include <sched.h>
#include <sys/types.h>

#include <cstdint>
#include <set>
#include <vector>

namespace runner {

class ThreadPins {
public:
    /// Shares out the cores that this process was given among at most `shares` threads.
    explicit ThreadPins(std::uint64_t shares);

    /// Gives each thread but this one the next share, unless it has one, or its driver has placed
    /// it. Returns how many have one.
    std::uint64_t pin();
    void unpin();

private:
    cpu_set_t given_{};
    std::vector<cpu_set_t> shares_;
    std::set<pid_t> pinned_;
};

}  // namespace runner
