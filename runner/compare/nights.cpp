#include "compare/nights.hpp"

#include <fmt/core.h>

#include <cmath>

namespace runner {
namespace {

Sight sight_of(const Glimpse& glimpse) {
    if (glimpse.not_run) return Sight::not_run;
    if (glimpse.status == Status::passed) return Sight::passed;
    if (glimpse.expected) return Sight::excused;
    return glimpse.status == Status::skipped ? Sight::skipped : Sight::failed;
}

template <class Item>
std::uint32_t position_of(const std::string& key, const Item& item,
                          std::unordered_map<std::string, std::uint32_t>& positions,
                          std::vector<Item>& items) {
    const auto [entry, fresh] = positions.try_emplace(key, items.size());
    if (fresh) items.push_back(item);
    return entry->second;
}

}  // namespace

std::vector<std::string> NightTable::changes(const CaseNights& which, std::size_t before,
                                             std::size_t now) const {
    const CaseNights::Entry& was = which.entries[before];
    const CaseNights::Entry& is = which.entries[now];
    std::vector<std::string> all = device_changes(devices[was.device], devices[is.device]);
    const auto note = [&](const char* what, const std::string& first, const std::string& second) {
        if (first != second) all.push_back(fmt::format("{}: {} -> {}", what, first, second));
    };
    std::ranges::copy(
        telemetry_changes(was.telemetry, is.telemetry, devices[is.device].type == DeviceType::gpu),
        std::back_inserter(all));
    note("kernel", texts[was.kernel].substr(0, 12), texts[is.kernel].substr(0, 12));
    note("winner", texts[was.winner], texts[is.winner]);
    note("host", nights[before].host, nights[now].host);
    note("runner", nights[before].runner, nights[now].runner);
    for (std::string& change : all) change.erase(change.find(':'), 1);
    return all;
}

NightTable read_nights(const std::vector<DatedFolder>& runs, const Warn& warn) {
    NightTable table;
    std::unordered_map<std::string, std::uint32_t> devices;
    std::unordered_map<std::string, std::uint32_t> texts;
    std::vector<std::uint64_t> records(runs.size());
    glimpse_runs(runs, warn, [&](std::size_t run, const Glimpse& glimpse) {
        ++records[run];
        CaseNights& which = table.cases[glimpse.id];
        which.entries.resize(runs.size());
        const RecordedDevice& device = glimpse.device;
        const std::string key =
            fmt::format("{}\n{}\n{}\n{}\n{}\n{}", device.label, device.name, device.driver,
                        device.library_digest, device.compute_units, settings_text(device.env));
        which.entries[run] = {
            sight_of(glimpse), position_of(key, device, devices, table.devices),
            position_of(glimpse.kernel_digest, glimpse.kernel_digest, texts, table.texts),
            position_of(glimpse.winner, glimpse.winner, texts, table.texts), glimpse.telemetry};
        for (const auto& [phase, median_ns] : glimpse.medians_ns) {
            if (glimpse.status != Status::passed || median_ns < 1) continue;
            which.times.try_emplace(phase, runs.size(), NAN).first->second[run] =
                static_cast<float>(std::log(median_ns));
        }
    });
    for (std::size_t run = 0; run < runs.size(); ++run) {
        const std::string& folder = runs[run].folder;
        const RunInfo info = read_run_file(folder);
        if (records[run] < info.cases) {
            warn(fmt::format(
                "{} is unfinished: its {} of {} results count, and the rest are passed over",
                folder, records[run], info.cases));
        }
        for (const std::string& id : info.slower) {
            const auto found = table.cases.find(id);
            if (found == table.cases.end()) continue;
            Sight& sight = found->second.entries[run].sight;
            if (sight == Sight::passed) sight = Sight::confirmed;
        }
        const HostFacts& host = info.host;
        table.nights.push_back({folder, fs::path{folder}.filename(), info.started,
                                fmt::format("{} ({}, {})", host.name, host.processor, host.os),
                                info.runner_version, info.filters, info.excludes,
                                records[run] >= info.cases && !info.shard && info.gaps.empty()});
    }
    return table;
}

}  // namespace runner
