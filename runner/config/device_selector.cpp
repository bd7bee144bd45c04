#include "config/device_selector.hpp"

#include "model/failure.hpp"
#include "system/host.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <tuple>

namespace runner {
namespace {

constexpr const char* how_to_get_a_driver =
    "A GPU's driver comes from its vendor; for the CPU, install PoCL (apt install "
    "pocl-opencl-icd).";

auto merit(const std::shared_ptr<const Device>& device) {
    return std::tuple{device->available, device->type == DeviceType::gpu,
                      device->type == DeviceType::accelerator, !device->shares_host_memory,
                      device->compute_units * device->clock_mhz};
}

bool mentions(const std::string& name, const std::string& part) {
    return folded(name).find(part) != std::string::npos;
}

std::string lack_of_drivers() {
    for (const char* variable : {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"}) {
        const std::string value = environment(variable);
        if (value.empty()) continue;
        std::error_code unreadable;
        if (!value.ends_with(".icd") && value.find(".so") == std::string::npos &&
            !fs::is_directory(value, unreadable))
            return fmt::format(", because {} is '{}', which is no folder, .icd file or library.",
                               variable, value);
        return fmt::format(". {} is '{}', and hides any other driver. {}", variable, value,
                           how_to_get_a_driver);
    }
    return fmt::format(". {}", how_to_get_a_driver);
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
    if (inventory.devices.empty())
        return "No OpenCL driver offers a device here" + lack_of_drivers();
    std::string help = "The devices here are:";
    for (const auto& device : inventory.devices) {
        help += fmt::format("\n  {}  {}  {} ({})", device->index, device->label, device->name,
                            device->platform);
    }
    return help + "\nPick by indices, label or part of a name, or say auto, all, gpu or cpu.";
}

}  // namespace runner
