#include "results/groups.hpp"

#include <algorithm>
#include <cmath>

namespace runner {
namespace {

bool is_timed(const Record& record) {
    return record.status == Status::passed && record.main_phase() != nullptr;
}

/// Cases that are measured one after the other differ by more than their samples show.
double error_alone(const Record& record) {
    const Phase& phase = *record.main_phase();
    const bool steady = record.device.type == DeviceType::gpu && phase.clock == PhaseClock::device;
    const double time_ns = std::max(phase.median_ns, 1.0);
    return std::max(phase.spread,
                    steady ? 0.003 + 150 / time_ns : 0.1 + record.core_wait + 5000 / time_ns) +
           record.tick_ns(phase) / time_ns;
}

}  // namespace

std::string id_without(const Record& record, std::span<const std::string> axes) {
    const auto varies = [&](const std::string& axis) { return std::ranges::count(axes, axis) > 0; };
    std::string id = record.id;
    if (varies("device")) id.erase(std::min(id.rfind('/'), id.size()));
    TextMap kept = record.settings;
    std::erase_if(kept, [&](const auto& setting) { return varies(setting.first); });
    const std::string build = "/" + name_of(record.build);
    const std::string middle = build + id_segment(record.settings);
    const std::size_t at = id.rfind(middle);
    if (at == std::string::npos) return id;
    return id.replace(at, middle.size(), (varies("build") ? "" : build) + id_segment(kept));
}

bool Groups::Member::surely_slower_than(const Member& best) const {
    constexpr double sureness = 2.6;
    return median_ns > best.median_ns * std::exp(sureness * std::hypot(best.error, error));
}

Groups::Member Groups::member(const Record& record) {
    const auto variant = record.params.find("variant");
    return {std::hash<std::string>{}(record.id),
            record.build,
            record.main_phase()->median_ns,
            error_alone(record),
            record.build_ns,
            record.build_cache,
            variant == record.params.end() ? "" : to_text(variant->second)};
}

std::string Groups::key(const Record& record) const {
    // Shards from unlike nodes have one label for several models.
    return id_without(record, axes_of_(record)) + "\n" + record.device.name;
}

void Groups::add(const Record& record) {
    if (is_timed(record)) groups_[key(record)].push_back(member(record));
}

std::span<const Groups::Member> Groups::of(const Record& record) const {
    const auto found = is_timed(record) ? groups_.find(key(record)) : groups_.end();
    return found == groups_.end() ? std::span<const Member>{} : found->second;
}

std::set<std::string> mixed_labels(std::span<const Record> records) {
    TextMap models;
    std::set<std::string> mixed;
    for (const Record& record : records) {
        const RecordedDevice& device = record.device;
        if (models.try_emplace(device.label, device.name).first->second != device.name) {
            mixed.insert(device.label);
        }
    }
    return mixed;
}

}  // namespace runner
