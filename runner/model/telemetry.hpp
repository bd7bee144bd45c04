// What a device's sensors said while a case was timed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/value.hpp"

namespace runner {

/// 0 for what cannot be read.
struct Telemetry {
    double clock_mhz = 0;
    double temperature_c = 0;
    double power_w = 0;
    std::uint64_t pcie_width = 0;
    std::optional<bool> throttled{};

    bool operator==(const Telemetry&) const = default;
};

/// The median clock, the highest temperature and power, the narrowest link, and any throttling.
Telemetry summary_of(const std::vector<Telemetry>& readings);

/// By sensor, what differs by enough to explain a time, as "1980 MHz -> 1410 MHz".
TextMap telemetry_changes(const Telemetry& before, const Telemetry& now, bool on_gpu);

}  // namespace runner
