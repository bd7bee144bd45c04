#include "system/sensors.hpp"

#include "system/nvml.hpp"

#include <sched.h>

#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <numeric>

namespace runner {
namespace {

void add_if_there(std::vector<fs::path>& files, const fs::path& file) {
    if (is_file(file)) files.push_back(file);
}

double number_in(const fs::path& file) {
    double number = 0;
    std::ifstream{file} >> number;
    return number;
}

double highest_in(const std::vector<fs::path>& files) {
    double highest = 0;
    for (const fs::path& file : files) highest = std::max(highest, number_in(file));
    return highest;
}

double sum_in(const std::vector<fs::path>& files) {
    return std::transform_reduce(files.begin(), files.end(), 0.0, std::plus{}, number_in);
}

}  // namespace

Sensors::Sensors(const Device& device, const fs::path& root) {
    if (device.type == DeviceType::cpu) {
        find_those_of_the_processor(root / "sys");
        return;
    }
    nvml_ = std::async(std::launch::async, nvml_reader, device);
    if (!device.pci.empty()) find_those_of_a_card(root / "sys/bus/pci/devices" / device.pci);
}

void Sensors::find_those_of_a_card(const fs::path& card) {
    add_if_there(link_widths_, card / "current_link_width");
    for (const fs::path& monitor : entries_of(card / "hwmon")) {
        add_if_there(clocks_hz_, monitor / "freq1_input");
        add_if_there(temperatures_, monitor / "temp1_input");
        add_if_there(powers_, monitor / "power1_average");
        add_if_there(powers_, monitor / "power1_input");
    }
}

void Sensors::find_those_of_the_processor(const fs::path& sys) {
    // Each reading may interrupt its core, so a few stand for all.
    constexpr int most_cores = 4;
    cpu_set_t given{};
    sched_getaffinity(0, sizeof(given), &given);
    int cores = 0;
    for (std::size_t number = 0; number < CPU_SETSIZE && cores < most_cores; ++number) {
        if (!CPU_ISSET(number, &given)) continue;
        ++cores;
        const fs::path core = sys / fmt::format("devices/system/cpu/cpu{}", number);
        add_if_there(clocks_khz_, core / "cpufreq/scaling_cur_freq");
        add_if_there(throttle_counts_, core / "thermal_throttle/core_throttle_count");
        add_if_there(throttle_counts_, core / "thermal_throttle/package_throttle_count");
    }
    for (const fs::path& monitor : entries_of(sys / "class/hwmon")) {
        const std::string name = line_after(monitor / "name", "");
        if (name == "coretemp" || name == "k10temp" || name == "cpu_thermal")
            add_if_there(temperatures_, monitor / "temp1_input");
    }
}

void Sensors::begin() {
    if (nvml_.valid()) nvml_.wait();
    throttles_at_first_ = sum_in(throttle_counts_);
}

Telemetry Sensors::read() const {
    if (nvml_.valid() && nvml_.get()) return nvml_.get()();
    Telemetry reading{
        .clock_mhz = std::round(highest_in(clocks_khz_) / 1e3 + highest_in(clocks_hz_) / 1e6),
        .temperature_c = highest_in(temperatures_) / 1e3,
        .power_w = highest_in(powers_) / 1e6,
        .pcie_width = static_cast<std::uint64_t>(highest_in(link_widths_))};
    if (!throttle_counts_.empty())
        reading.throttled = sum_in(throttle_counts_) > throttles_at_first_;
    return reading;
}

}  // namespace runner
