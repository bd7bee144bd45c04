#include "compare/environment.hpp"

#include "text/units.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>

namespace runner {
namespace {

/// Each change once, in the order of first sight.
class Changes {
public:
    void note(const std::string& what, const std::string& before, const std::string& now) {
        if (before != now) add(fmt::format("{}: {} -> {}", what, before, now));
    }
    void add(const std::string& line) { add_first(line, line); }

    /// Only the first line of its kind is kept.
    void add_first(const std::string& kind, std::string line) {
        if (seen_.insert(kind).second) lines_.push_back(std::move(line));
    }
    std::vector<std::string> take() { return std::move(lines_); }

private:
    std::set<std::string> seen_;
    std::vector<std::string> lines_;
};

void note_device(const RecordedDevice& before, const RecordedDevice& now, Changes& changes) {
    changes.note("device", before.label, now.label);
    for (const std::string& change : device_changes(before, now))
        changes.add(now.label + " " + change);
    changes.note(now.label + " UUID", before.uuid, now.uuid);
    constexpr double peak_jitter = 0.02;
    if (before.peak_bytes_per_s > 0 && now.peak_bytes_per_s > 0 &&
        std::abs(now.peak_bytes_per_s / before.peak_bytes_per_s - 1) > peak_jitter) {
        changes.note(now.label + " measured peak", rate_text(before.peak_bytes_per_s, "B/s"),
                     rate_text(now.peak_bytes_per_s, "B/s"));
    }
}

void note_kernel(const Record& before, const Record& now, Changes& changes) {
    if (before.status != Status::passed || now.status != Status::passed) return;
    const std::string whose = fmt::format(
        "{} ({}) ", now.plugin == "workload" ? now.name : now.plugin, name_of(now.build));
    changes.note(whose + "kernel digest", before.kernel_digest.substr(0, 12),
                 now.kernel_digest.substr(0, 12));
    changes.note(whose + "results", before.verified ? "verified" : "unverified",
                 now.verified ? "verified" : "unverified");
    for (const std::string& change :
         telemetry_changes(before.telemetry, now.telemetry, now.device.type == DeviceType::gpu)) {
        const std::string line = now.device.label + " " + change;
        changes.add_first(line.substr(0, line.rfind(':')), line + ", a likely cause");
    }
    constexpr double noticeable_wait = 0.2;
    if (std::abs(now.core_wait - before.core_wait) > noticeable_wait) {
        changes.add(fmt::format("other work took {} of the host's cores",
                                now.core_wait > before.core_wait ? "more" : "less"));
    }
    if (before.tune && now.tune)
        changes.note(now.id + " winner", before.tune->winner, now.tune->winner);
    changes.note(whose + "route", name_of(before.build_route), name_of(now.build_route));
    for (const Phase& phase : now.phases) {
        const Phase* earlier = before.phase(phase.name);
        if (earlier == nullptr) continue;
        changes.note(whose + phase.name + " clock", name_of(earlier->clock), name_of(phase.clock));
    }
    for (const auto& [name, value] : now.params) {
        const auto earlier = before.params.find(name);
        if (earlier != before.params.end() && !now.tune) {
            changes.note(whose + name, to_text(earlier->second), to_text(value));
        }
    }
}

}  // namespace

std::vector<std::string> environment_changes(const Run& before, const Run& now,
                                             const std::vector<CaseHistory>& cases) {
    Changes changes;
    const HostFacts& host = before.info.host;
    changes.note("host", host.name, now.info.host.name);
    changes.note("processor", host.processor, now.info.host.processor);
    changes.note("threads", std::to_string(host.threads), std::to_string(now.info.host.threads));
    changes.note("system", host.os, now.info.host.os);
    changes.note("runner", before.info.runner_version, now.info.runner_version);
    for (const CaseHistory& history : cases) {
        note_device(history.earlier.back()->device, history.now->device, changes);
    }
    for (const CaseHistory& history : cases)
        note_kernel(*history.earlier.back(), *history.now, changes);
    return changes.take();
}

}  // namespace runner
