#include "results/same_run.hpp"

#include "model/circumstances.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace runner {
namespace {

/// Of the keys that both have, since a failed driver takes its cases' files along.
std::vector<std::string> changed_keys(const TextMap& before, const TextMap& now) {
    std::vector<std::string> keys;
    for (const auto& [key, digest] : before) {
        if (now.contains(key) && now.at(key) != digest) keys.push_back(key);
    }
    return keys;
}

bool has_same_cases(const RunInfo& before, const RunInfo& now) {
    if (before.config_digest == now.config_digest) return true;
    const bool a_driver_failed = !before.driver_failures.empty() || !now.driver_failures.empty();
    if (!a_driver_failed || before.jobs_digest.empty() || before.jobs_digest != now.jobs_digest)
        return false;
    // A device may be missing on a side where a driver failed, and for no other reason.
    const auto accounts_for = [](const RunInfo& one, const RunInfo& other) {
        return !one.driver_failures.empty() ||
               std::ranges::includes(std::views::keys(one.drivers),
                                     std::views::keys(other.drivers));
    };
    return accounts_for(before, now) && accounts_for(now, before);
}

std::string driver_text(const Device& device) {
    return fmt::format("{} with driver {}", device.name, device.driver);
}

std::string runner_text(const RunInfo& run) {
    return run.runner_version +
           (run.runner_digest.empty() ? "" : " (" + run.runner_digest.substr(0, 12) + ")");
}

}  // namespace

RunChanges changes_between(const RunInfo& before, const RunInfo& now) {
    RunChanges changes;
    for (const auto& [label, device] : before.drivers) {
        const auto found = now.drivers.find(label);
        if (found == now.drivers.end()) continue;
        if (driver_text(found->second) == driver_text(device)) {
            for (const std::string& change :
                 changes_between(circumstances_of(recorded(device)),
                                 circumstances_of(recorded(found->second)))) {
                changes.machine.push_back(
                    fmt::format("the driver of {} has changed in its {}", label, change));
            }
            continue;
        }
        changes.machine.push_back(
            fmt::format("the {} has changed: {} was {} and is now {}",
                        device.name == found->second.name ? "driver" : "device", label,
                        driver_text(device), driver_text(found->second)));
    }
    if (runner_text(before) != runner_text(now)) {
        changes.machine.push_back(fmt::format("the runner has changed: it was {} and is now {}",
                                              runner_text(before), runner_text(now)));
    }
    for (const std::string& name : changed_keys(before.plugin_digests, now.plugin_digests)) {
        changes.work.push_back(fmt::format("the plugin {} or its kernels have changed", name));
    }
    for (const std::string& name : changed_keys(before.file_digests, now.file_digests)) {
        changes.work.push_back(fmt::format("the {} has changed", name));
    }
    if (!has_same_cases(before, now)) {
        changes.work.emplace_back(
            "the config, a kernel that it names, or the set of devices has changed");
    }
    return changes;
}

}  // namespace runner
