#include "config/device_selector.hpp"

#include "model/error.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <tuple>

namespace runner {
namespace {

auto merit(const std::shared_ptr<const Device>& device) {
    return std::tuple{device->available, device->type == DeviceType::gpu,
                      device->type == DeviceType::accelerator, !device->shares_host_memory,
                      device->compute_units * device->clock_mhz};
}

bool mentions(const std::string& name, const std::string& part) {
    return folded(name).find(part) != std::string::npos;
}

}  // namespace

Selection select_devices(const std::string& selector, const Inventory& inventory) {
    const std::string wanted = folded(trimmed(selector));
    Selection selection{.devices = {}, .incomplete = !inventory.failures.empty()};
    const auto take = [&](const auto& fits) {
        for (const auto& device : inventory.devices) {
            if (fits(*device)) selection.devices.push_back(device);
        }
        return !selection.devices.empty();
    };
    const bool numeric = wanted.find_first_not_of("0123456789:") == std::string::npos;
    if (numeric && wanted.size() < 3) {
        throw Refusal{"'{}' is not a device; indices are PLATFORM:DEVICE, as 1:0", selector};
    }

    if (wanted == "auto") {
        const auto best = std::ranges::max_element(inventory.devices, {}, merit);
        // The driver that failed may be the GPU's, and a CPU's figures are no stand-in.
        if (best != inventory.devices.end() &&
            (!selection.incomplete || (*best)->type == DeviceType::gpu)) {
            selection.devices = {*best};
        }
    } else if (wanted == "all" || wanted == "gpu" || wanted == "cpu" || wanted == "accelerator") {
        take([&](const Device& device) {
            return wanted == "all" || name_of(device.type) == wanted;
        });
    } else if (take([&](const Device& device) {
                   return device.index == wanted || folded(device.label) == wanted;
               })) {
        selection.incomplete = false;
    } else if (take([&](const Device& device) {
                   return mentions(device.name, wanted) || mentions(device.platform, wanted) ||
                          folded(device.label).starts_with(wanted + "_");
               })) {
        selection.incomplete = std::ranges::any_of(inventory.failures, [&](const auto& failure) {
            return mentions(failure.library, wanted);
        });
    }
    return selection;
}

std::string inventory_help(const Inventory& inventory) {
    std::string help = inventory.devices.empty() ? "No OpenCL driver offers a device here."
                                                 : "The devices here are:";
    for (const auto& device : inventory.devices) {
        help += fmt::format("\n  {}  {}  {} ({})", device->index, device->label, device->name,
                            device->platform);
    }
    return help +
           "\nA GPU's OpenCL driver comes from its vendor; for the CPU, install PoCL "
           "(apt install pocl-opencl-icd).";
}

}  // namespace runner
