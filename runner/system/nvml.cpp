#include "system/nvml.hpp"

#include <dlfcn.h>

namespace runner {
namespace {

struct Nvml {
    void* library = dlopen("libnvidia-ml.so.1", RTLD_LAZY | RTLD_LOCAL);

    template <class... Arguments>
    bool call(const char* name, Arguments... arguments) const {
        void* function = library == nullptr ? nullptr : dlsym(library, name);
        return function != nullptr &&
               reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
    }

    template <class... Arguments>
    unsigned number(const char* name, Arguments... arguments) const {
        unsigned value = 0;
        return call(name, arguments..., &value) ? value : 0;
    }
};

}  // namespace

std::function<Telemetry()> nvml_reader(const Device& device) {
    const Nvml nvml;
    void* card = nullptr;
    const bool known =
        nvml.call("nvmlInit_v2") &&
        (nvml.call("nvmlDeviceGetHandleByUUID", ("GPU-" + device.uuid).c_str(), &card) ||
         nvml.call("nvmlDeviceGetHandleByPciBusId_v2", device.pci.c_str(), &card));
    if (!known) return {};
    return [nvml, card] {
        constexpr int clock_of_the_cores = 1;
        constexpr int sensor_on_the_die = 0;
        // The power cap, a slowdown by the hardware, two for heat, and the power brake.
        constexpr std::uint64_t throttling = 0x04U | 0x08U | 0x20U | 0x40U | 0x80U;
        Telemetry reading;
        reading.clock_mhz = nvml.number("nvmlDeviceGetClockInfo", card, clock_of_the_cores);
        if (std::uint64_t reasons = 0;
            nvml.call("nvmlDeviceGetCurrentClocksThrottleReasons", card, &reasons))
            reading.throttled = (reasons & throttling) != 0;
        reading.power_w = nvml.number("nvmlDeviceGetPowerUsage", card) / 1000.0;
        reading.temperature_c = nvml.number("nvmlDeviceGetTemperature", card, sensor_on_the_die);
        reading.pcie_width = nvml.number("nvmlDeviceGetCurrPcieLinkWidth", card);
        return reading;
    };
}

}  // namespace runner
