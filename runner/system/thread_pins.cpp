#include "system/thread_pins.hpp"

#include "system/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

namespace runner {
namespace {

/// A core's hardware threads stand together, so that a share is whole cores where it can be.
std::vector<std::size_t> processors_by_core(const cpu_set_t& given) {
    std::set<std::pair<std::string, std::size_t>> sorted;
    for (std::size_t number = 0; number < CPU_SETSIZE; ++number) {
        if (!CPU_ISSET(number, &given)) continue;
        const std::string siblings =
            fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings", number);
        sorted.emplace(line_after(siblings, ""), number);
    }
    std::vector<std::size_t> processors;
    processors.reserve(sorted.size());
    for (const auto& [core, number] : sorted) processors.push_back(number);
    return processors;
}

}  // namespace

ThreadPins::ThreadPins(std::uint64_t shares) {
    if (sched_getaffinity(0, sizeof(given_), &given_) != 0) return;
    const std::vector<std::size_t> processors = processors_by_core(given_);
    shares = std::min<std::uint64_t>(shares, processors.size());
    if (shares < 2) return;
    shares_.resize(shares);
    for (std::size_t i = 0; i < processors.size(); ++i) {
        CPU_SET(processors[i], &shares_[i * shares / processors.size()]);
    }
}

std::uint64_t ThreadPins::pin() {
    if (shares_.empty()) return 0;
    // A driver starts its pool at once, so in this order each of the pool gets another share.
    std::set<pid_t> threads;
    for (const fs::path& task : entries_of("/proc/self/task")) {
        threads.insert(std::stoi(task.filename()));
    }
    threads.erase(gettid());
    std::erase_if(pinned_, [&](pid_t thread) { return !threads.contains(thread); });
    for (const pid_t thread : threads) {
        cpu_set_t now{};
        if (sched_getaffinity(thread, sizeof(now), &now) != 0 || !CPU_EQUAL(&now, &given_))
            continue;
        const cpu_set_t& share = shares_[pinned_.size() % shares_.size()];
        if (sched_setaffinity(thread, sizeof(share), &share) == 0) pinned_.insert(thread);
    }
    return pinned_.size();
}

void ThreadPins::unpin() {
    for (const pid_t thread : pinned_) sched_setaffinity(thread, sizeof(given_), &given_);
    pinned_.clear();
}

}  // namespace runner
