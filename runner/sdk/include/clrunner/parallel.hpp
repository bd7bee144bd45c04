// Spreads untimed host work, such as making inputs and checking outputs, over the cores.
#pragma once

#include <algorithm>
#include <cstdint>
#include <future>
#include <thread>
#include <vector>

namespace clrunner {

/// Calls `work(i)` for each i below `count`. If several throw, the exception of the lowest i is the
/// one that comes out, so a verifier still reports the first difference. `weight` is how many
/// elements one call works through.
template <class Work>
void parallel_for(std::uint64_t count, const Work& work, std::uint64_t weight = 1) {
    const std::uint64_t worth_a_thread = std::max<std::uint64_t>((1U << 16U) / weight, 1);
    const auto work_through = [&work](std::uint64_t begin, std::uint64_t end) {
        for (std::uint64_t i = begin; i < end; ++i) work(i);
    };
    if (count < 2 * worth_a_thread) return work_through(0, count);
    const std::uint64_t cores = std::max(1U, std::thread::hardware_concurrency());
    const std::uint64_t run = std::max(worth_a_thread, (count + cores - 1) / cores);
    std::vector<std::future<void>> runs;
    for (std::uint64_t begin = 0; begin < count; begin += run) {
        const std::uint64_t end = std::min(count, begin + run);
        runs.push_back(std::async(std::launch::async, work_through, begin, end));
    }
    for (auto& finished : runs) finished.get();
}

}  // namespace clrunner
