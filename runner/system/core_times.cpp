#include "system/core_times.hpp"

#include "system/files.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>

namespace runner {

double CoreTimes::wait_since(const CoreTimes& start) const {
    constexpr double least_ns = 1e6;
    const double ran = running_ns - start.running_ns;
    return ran < least_ns
               ? 0
               : std::round(100 * std::max(waiting_ns - start.waiting_ns, 0.0) / ran) / 100;
}

CoreTimes core_times() {
    CoreTimes sum;
    for (const fs::path& thread : entries_of("/proc/self/task")) {
        CoreTimes own;
        std::ifstream{thread / "schedstat"} >> own.running_ns >> own.waiting_ns;
        sum.running_ns += own.running_ns;
        sum.waiting_ns += own.waiting_ns;
    }
    return sum;
}

}  // namespace runner
