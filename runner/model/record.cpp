#include "model/record.hpp"

#include "text/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace runner {

void Outcome::warn(const std::string& warning) {
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
}

std::string Record::status_text() const {
    return name_of(status) + (reason.empty() ? "" : ": " + first_line(reason));
}

std::vector<std::string> Record::notes() const {
    std::vector<std::string> all = warnings;
    if (!verified) all.insert(all.begin(), "unverified: nothing has checked its results");
    if (!earlier_failure.empty()) {
        all.insert(all.begin(),
                   fmt::format("passed on attempt {}; was {}", attempt, earlier_failure));
    }
    return all;
}

std::string Record::build_text() const {
    const bool implied = build_route == Route::unknown || build_route == Route::source;
    return name_of(build) + (implied ? "" : " (" + name_of(build_route) + ")");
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
    const bool same_work = kernel != nullptr && kernel != &which &&
                           which.clock == PhaseClock::host && which.items > 0 &&
                           which.items == kernel->items && which.unit == kernel->unit;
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
    record.settings = id_settings(which);
    for (const auto& [key, value] : record.settings) {
        const Parameter* parameter = job.plugin->parameter(key);
        if (which.params.contains(key) ? parameter->tuning
                                       : find_setting(key)->has(trait::tuning)) {
            record.tuning.push_back(key);
        }
    }
    record.device = {device.label,  device.name, device.type, device.platform,
                     device.driver, device.uuid, device.pci};
    const Settings settings = which.settings();
    record.build = settings.choice<Build>("build");
    if (record.build == Build::source) record.build_route = Route::source;
    record.seed = settings.count("seed");
    record.expect_failure = settings.text("expect_failure");
    return record;
}

std::string settings_text(const TextMap& settings) {
    std::string text;
    for (const auto& [key, value] : settings) {
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", key, value);
    }
    return text;
}

}  // namespace runner
