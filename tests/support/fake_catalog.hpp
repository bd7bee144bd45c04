// Plugins and devices for tests of config reading, with no worker and no driver.
#pragma once

#include <string>
#include <vector>

#include "config/matrix.hpp"
#include "model/failure.hpp"

namespace test {

using namespace runner;

class FakeCatalog : public Catalog {
public:
    FakeCatalog() {
        add_device("0:0", "pocl-cpu0", "cpu", "pthread-Some CPU", "Portable Computing Language");
        add_device("1:0", "acme-gpu0", "gpu", "Acme Z100", "Acme Compute");
        add_device("1:1", "acme-gpu1", "gpu", "Acme Z100", "Acme Compute");
    }

    /// "scan" and "dot_prod" count elements; "copy" counts bytes and has no parameter.
    std::shared_ptr<const Workload> plugin(const std::string& name) override {
        if (name != "scan" && name != "dot_prod" && name != "copy") {
            throw Refusal{"unknown plugin '{}'", name};
        }
        Workload plugin{
            PluginFile{"/plugins/" + name + ".so"}, name, "", "elements", "64", name == "copy", {}};
        if (name != "copy") {
            plugin.parameters = {
                {"type", "", ParameterType::choice, "f32", {"f32", "f64", "u32"}},
                {"work_group_size", "", ParameterType::integer, "auto", {}, 1, 1 << 20, true},
                {"scale", "", ParameterType::real, 1.0, {}},
                {"input", "", ParameterType::input, "", {}},
                {"output", "", ParameterType::output, "", {}}};
        }
        return std::make_shared<const Workload>(std::move(plugin));
    }

    const Inventory& inventory(const Driver& /*driver*/) override { return machine; }

    std::vector<Planned> plan(const Workload& /*plugin*/, std::span<const Case> cases) override {
        std::vector<Planned> plans;
        for (const Case& test_case : cases) plans.push_back({test_case.size, test_case.size, ""});
        return plans;
    }

    Inventory machine;

private:
    void add_device(const char* index, const char* label, const std::string& type, const char* name,
                    const char* platform) {
        Device device;
        device.index = index;
        device.label = label;
        device.type = *choice_named<DeviceType>(type);
        device.name = name;
        device.platform = platform;
        // More than the GPUs have, which must not make it the better choice.
        device.compute_units = type == "cpu" ? 256 : 100;
        device.clock_mhz = 1000;
        machine.devices.push_back(std::make_shared<const Device>(std::move(device)));
    }
};

}  // namespace test
