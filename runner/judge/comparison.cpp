#include "judge/comparison.hpp"

#include "judge/moved_kernels.hpp"
#include "judge/phase_verdicts.hpp"
#include "model/circumstances.hpp"
#include "results/groups.hpp"
#include "results/run_folders.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

namespace runner {
namespace {

void note_change(const Record& before, const Record& now, std::vector<CaseChange>& changes) {
    const bool passed = before.status == Status::passed;
    const std::string was = "was " + before.status_text();
    if (passed && now.status != Status::passed) {
        changes.push_back(
            {now.expected ? ChangeKind::expected_failure : ChangeKind::stopped_passing, now.id,
             now.status_text()});
    } else if (!passed && now.status == Status::passed) {
        changes.push_back({ChangeKind::started_passing, now.id, was});
    } else if (before.status != now.status || (before.failure.stage != Stage::unknown &&
                                               before.failure.kind != now.failure.kind)) {
        changes.push_back({ChangeKind::failing_otherwise, now.id, now.status_text() + "; " + was});
    } else {
        for (const Phase& phase : before.phases) {
            if (now.phase(phase.name) == nullptr)
                changes.push_back(
                    {ChangeKind::vanished, now.id, "its phase " + phase.name + " is gone"});
        }
    }
}

/// What else differs for a case. Cases of one device or job give the same lines.
std::vector<std::string> other_differences(const Record& before, const Record& now) {
    constexpr double peak_jitter = 0.02;
    constexpr double noticeable_wait = 0.2;
    std::vector<std::string> lines =
        changes_between({{"device", before.device.label}}, {{"device", now.device.label}});
    const auto of_device = [&](const RecordedDevice& device) {
        TextMap all = circumstances_of(device);
        all["UUID"] = device.uuid;
        const double ratio = now.device.peak_bytes_per_s / before.device.peak_bytes_per_s;
        if (device.peak_bytes_per_s > 0 && std::abs(ratio - 1) > peak_jitter)
            all["measured peak"] = rate_text(device.peak_bytes_per_s, "B/s");
        return all;
    };
    for (const std::string& change :
         changes_between(of_device(before.device), of_device(now.device)))
        lines.push_back(now.device.label + " " + change);
    const std::string job = fmt::format(
        "{} ({})", now.plugin == "workload" || now.plugin == "program" ? now.name : now.plugin,
        name_of(now.build));
    for (const std::string& change :
         changes_between(circumstances_of(before), circumstances_of(now)))
        lines.push_back((now.tune ? now.id : job) + " " + change);
    if (now.status == before.status && std::abs(now.core_wait - before.core_wait) > noticeable_wait)
        lines.push_back(fmt::format("during some cases, other work took {} of the host's cores",
                                    now.core_wait > before.core_wait ? "more" : "less"));
    return lines;
}

std::vector<std::string> all_differences(const RunInfo& before, const RunInfo& now,
                                         const std::vector<CaseHistory>& cases) {
    std::vector<std::string> lines =
        changes_between(circumstances_of(before), circumstances_of(now));
    std::set<std::string> seen;
    for (const CaseHistory& history : cases) {
        const Record& was = *history.earlier.back();
        const Record& is = *history.now;
        for (const std::string& line : other_differences(was, is)) {
            if (seen.insert(line).second) lines.push_back(line);
        }
        // Each case has read the sensors itself, so one line speaks for a device's sensor.
        for (const auto& [sensor, change] :
             telemetry_changes(was.telemetry, is.telemetry, is.device.type == DeviceType::gpu)) {
            if (seen.insert(is.device.label + sensor).second)
                lines.push_back(
                    fmt::format("{} {}: {}, a likely cause", is.device.label, sensor, change));
        }
    }
    return lines;
}

void name_moved_kernels(std::vector<PhaseVerdict>& phases, const std::vector<CaseHistory>& cases) {
    std::unordered_map<std::string_view, const CaseHistory*> by_id;
    for (const CaseHistory& history : cases) by_id[history.now->id] = &history;
    for (PhaseVerdict& phase : phases) {
        if ((phase.verdict != Verdict::slower && phase.verdict != Verdict::faster) ||
            (phase.phase != "kernel" && phase.phase != "wall"))
            continue;
        const CaseHistory& history = *by_id.at(phase.id);
        phase.moved_kernels =
            moved_kernels(kernel_times(*history.earlier.back()), kernel_times(*history.now));
    }
}

/// A device's name also changes with its driver's version, and such runs are meant to be compared.
/// So the name counts only for a label that stands for several models within one run.
std::set<std::string> labels_of_several_models(const std::vector<Run>& old, const Run& now) {
    std::set<std::string> mixed = mixed_labels(now.records);
    for (const Run& run : old) mixed.merge(mixed_labels(run.records));
    return mixed;
}

/// Only the latest run counts here, or a case dropped on purpose would fail every later night.
void note_absent(const Run& latest, const Run& now, Comparison& comparison) {
    std::unordered_set<std::string> present;
    for (const Record& record : now.records) present.insert(record.id);
    const std::unordered_set<std::string> not_run{now.info.not_run.begin(), now.info.not_run.end()};
    const bool cut_short = now.unlisted_gaps > 0 && !now.info.complete;
    for (const Record& record : latest.records) {
        if (present.contains(record.id)) continue;
        const bool had_no_turn = cut_short || not_run.contains(record.id);
        comparison.changes.push_back({had_no_turn ? ChangeKind::not_run : ChangeKind::vanished,
                                      record.id, "was " + name_of(record.status)});
    }
}

}  // namespace

std::size_t Comparison::count(Verdict verdict) const {
    return static_cast<std::size_t>(std::ranges::count(phases, verdict, &PhaseVerdict::verdict));
}

Comparison compare_runs(const std::vector<Run>& old, const Run& now, double threshold_percent) {
    std::unordered_map<std::string, std::vector<const Record*>> earlier;
    std::unordered_map<const Record*, std::size_t> run_of;
    for (std::size_t run = 0; run < old.size(); ++run) {
        for (const Record& record : old[run].records) {
            earlier[record.id].push_back(&record);
            run_of[&record] = run;
        }
    }

    Comparison comparison;
    comparison.threshold_percent = threshold_percent;
    std::vector<CaseHistory> histories;
    const std::set<std::string> mixed = labels_of_several_models(old, now);
    for (const Record& record : now.records) {
        const auto before = earlier.find(record.id);
        if (before == earlier.end()) {
            comparison.changes.push_back({ChangeKind::added, record.id, record.status_text()});
            continue;
        }
        ++comparison.cases_in_both;
        note_change(*before->second.back(), record, comparison.changes);
        if (mixed.contains(record.device.label)) {
            const std::string model = before->second.back()->device.name;
            std::erase_if(before->second, [&](const Record* then) {
                return then->device.label == record.device.label &&
                       then->device.name != record.device.name;
            });
            if (before->second.empty()) {
                comparison.changes.push_back(
                    {ChangeKind::other_model, record.id, record.device.name + "; was " + model});
                continue;
            }
        }
        histories.push_back({before->second, {}, &record});
        for (const Record* then : before->second) histories.back().runs.push_back(run_of[then]);
        if (const auto repeats = now.earlier_passes.find(record.id);
            repeats != now.earlier_passes.end()) {
            histories.back().repeats = repeats->second;
        }
    }
    note_absent(old.back(), now, comparison);
    comparison.phases = judge_phases(histories, threshold_percent / 100);
    name_moved_kernels(comparison.phases, histories);
    comparison.environment = all_differences(old.back().info, now.info, histories);
    return comparison;
}

std::string ratio_with_interval(const PhaseVerdict& phase) {
    constexpr double widest = 1e4;
    if (phase.high > widest * phase.low)
        return fmt::format("{:#.3g}x (no useful interval)", phase.ratio);
    return fmt::format("{:#.3g}x ({:#.3g} to {:#.3g})", phase.ratio, phase.low, phase.high);
}

std::vector<Run> read_runs(const std::vector<std::string>& folders, const Warn& warn) {
    std::vector<Run> runs;
    for (const DatedFolder& dated : in_time_order(folders, warn)) {
        runs.push_back(read_run(dated.folder, warn));
    }
    return runs;
}

}  // namespace runner
