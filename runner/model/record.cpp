#include "model/record.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace runner {

std::string Record::build_text() const {
    const bool implied = build_route.empty() || build_route == build;
    return implied ? build : fmt::format("{} ({})", build, build_route);
}

const Phase* Record::phase(std::string_view wanted) const {
    const auto found = std::ranges::find(phases, wanted, &Phase::name);
    return found == phases.end() ? nullptr : &*found;
}

const Phase* Record::main_phase() const {
    const Phase* kernel = phase("kernel");
    return kernel != nullptr || phases.empty() ? kernel : phases.data();
}

double Record::share_of_peak(const Phase& which) const {
    const bool known = which.name == "kernel" && device.peak_bytes_per_s > 0;
    return known ? which.bytes_per_s() / device.peak_bytes_per_s : 0;
}

double Record::speed_up_over(const Phase& which) const {
    const Phase* kernel = phase("kernel");
    const bool same_work = kernel != nullptr && kernel != &which && which.clock == "host" &&
                           which.items > 0 && which.items == kernel->items &&
                           which.unit == kernel->unit;
    return same_work && kernel->median_ns > 0 ? which.median_ns / kernel->median_ns : 0;
}

Record blank_record(const Case& which) {
    const Job& job = *which.job;
    const Device& device = *which.device;
    Record record;
    record.id = which.id;
    record.name = job.name;
    record.plugin = job.plugin->name;
    record.size = which.size;
    record.size_unit = job.plugin->size_unit;
    record.params = job.plugin->with_defaults(which.params);
    record.settings = asked_settings(which);
    for (const auto& [key, value] : record.settings) {
        const Parameter* parameter = job.plugin->parameter(key);
        if (parameter != nullptr ? parameter->tuning : key == "kernel" || key == "build_options") {
            record.tuning.push_back(key);
        }
    }
    record.device = {device.label,  device.name, device.type, device.platform,
                     device.driver, device.uuid, device.pci};
    record.build = name_of(which.build);
    record.seed = job.method.seed;
    record.expect_failure = job.expect_failure;
    return record;
}

std::string settings_text(const Settings& settings) {
    std::string text;
    for (const auto& [key, value] : settings) {
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", key, value);
    }
    return text;
}

}  // namespace runner
