// Spreads untimed host work, such as making inputs and checking outputs, over the cores.
#pragma once

#include <algorithm>
#include <cstdint>
#include <future>
#include <thread>
#include <vector>

namespace clrunner {

/// Calls `work(begin, end)` on runs that cover [0, count). If several throw, the exception of the
/// earliest run is the one that comes out, so a verifier still reports the first difference.
template <class Work>
void parallel_for(std::uint64_t count, const Work& work) {
    constexpr std::uint64_t worth_a_thread = 1U << 16U;
    if (count < 2 * worth_a_thread) {
        work(std::uint64_t{0}, count);
        return;
    }
    const std::uint64_t cores = std::max(1U, std::thread::hardware_concurrency());
    const std::uint64_t run = std::max(worth_a_thread, count / cores + 1);
    std::vector<std::future<void>> runs;
    for (std::uint64_t begin = 0; begin < count; begin += run) {
        const std::uint64_t end = std::min(count, begin + run);
        runs.push_back(std::async(std::launch::async, [&work, begin, end] { work(begin, end); }));
    }
    for (auto& finished : runs) finished.get();
}

}  // namespace clrunner
