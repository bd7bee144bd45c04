// A device's clock, temperature, power and link: from NVML, or else from hwmon and cpufreq.
#pragma once

#include "model/device.hpp"
#include "model/telemetry.hpp"
#include "system/files.hpp"

#include <functional>
#include <future>

namespace runner {

class Sensors {
public:
    /// `root` holds sys/.
    explicit Sensors(const Device& device, const fs::path& root = "/");

    /// A processor counts as throttled if it has been since this call.
    void begin();
    [[nodiscard]] Telemetry read() const;

private:
    void find_those_of_a_card(const fs::path& card);
    void find_those_of_the_processor(const fs::path& sys);

    /// Starting NVML takes a while, which the case spends in setting up.
    std::shared_future<std::function<Telemetry()>> nvml_;
    /// The highest of each list counts.
    std::vector<fs::path> clocks_khz_;
    std::vector<fs::path> clocks_hz_;
    std::vector<fs::path> temperatures_;
    std::vector<fs::path> powers_;
    std::vector<fs::path> link_widths_;
    std::vector<fs::path> throttle_counts_;
    double throttles_at_first_ = 0;
};

}  // namespace runner
