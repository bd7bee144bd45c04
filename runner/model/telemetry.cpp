#include "model/telemetry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace runner {

Telemetry summary_of(const std::vector<Telemetry>& readings) {
    Telemetry all;
    std::vector<double> clocks;
    for (const Telemetry& one : readings) {
        if (one.clock_mhz > 0) clocks.push_back(one.clock_mhz);
        all.temperature_c = std::max(all.temperature_c, one.temperature_c);
        all.power_w = std::max(all.power_w, one.power_w);
        if (one.pcie_width > 0 && (all.pcie_width == 0 || one.pcie_width < all.pcie_width))
            all.pcie_width = one.pcie_width;
        all.throttled = std::max(all.throttled, one.throttled);
    }
    std::ranges::sort(clocks);
    if (!clocks.empty()) all.clock_mhz = clocks[(clocks.size() - 1) / 2];
    return all;
}

TextMap telemetry_changes(const Telemetry& before, const Telemetry& now, bool on_gpu) {
    TextMap changes;
    const double jitter = on_gpu ? 0.02 : 0.1;
    if (before.clock_mhz > 0 && now.clock_mhz > 0 &&
        std::abs(now.clock_mhz / before.clock_mhz - 1) > jitter)
        changes["clock"] = fmt::format("{:.0f} MHz -> {:.0f} MHz", before.clock_mhz, now.clock_mhz);
    if (before.pcie_width > 0 && now.pcie_width > 0 && before.pcie_width != now.pcie_width)
        changes["PCIe width"] = fmt::format("x{} -> x{}", before.pcie_width, now.pcie_width);
    if (before.throttled && now.throttled && before.throttled != now.throttled)
        changes["throttled"] = *now.throttled ? "no -> yes" : "yes -> no";
    return changes;
}

}  // namespace runner
