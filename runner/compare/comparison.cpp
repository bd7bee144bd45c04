#include "compare/comparison.hpp"

#include "compare/environment.hpp"
#include "compare/verdicts.hpp"
#include "results/groups.hpp"
#include "results/history.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace runner {
namespace {

void note_change(const Record& before, const Record& now, Comparison& comparison) {
    const bool passed = before.status == Status::passed;
    if (passed && now.status != Status::passed) {
        (now.expected ? comparison.expected_failures : comparison.stopped_passing)
            .push_back({now.id, now.status_text()});
    } else if (!passed && now.status == Status::passed) {
        comparison.started_passing.push_back({now.id, "was " + before.status_text()});
    } else if (passed) {
        for (const Phase& phase : before.phases) {
            if (now.phase(phase.name) != nullptr) continue;
            comparison.vanished.push_back({now.id, "its phase " + phase.name + " is gone"});
        }
    } else if (before.status != now.status) {
        comparison.failing_otherwise.push_back(
            {now.id, now.status_text() + "; was " + before.status_text()});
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
        (cut_short || not_run.contains(record.id) ? comparison.not_run : comparison.vanished)
            .push_back({record.id, "was " + name_of(record.status)});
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
    comparison.threshold = threshold_percent / 100;
    std::vector<CaseHistory> histories;
    const std::set<std::string> mixed = labels_of_several_models(old, now);
    for (const Record& record : now.records) {
        const auto before = earlier.find(record.id);
        if (before == earlier.end()) {
            comparison.added.push_back({record.id, record.status_text()});
            continue;
        }
        note_change(*before->second.back(), record, comparison);
        if (mixed.contains(record.device.label)) {
            const std::string model = before->second.back()->device.name;
            std::erase_if(before->second, [&](const Record* then) {
                return then->device.label == record.device.label &&
                       then->device.name != record.device.name;
            });
            if (before->second.empty()) {
                comparison.other_model.push_back(
                    {record.id, record.device.name + "; was " + model});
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
    comparison.cases_in_both = now.records.size() - comparison.added.size();
    comparison.phases = judge_phases(histories, comparison.threshold);
    comparison.environment = environment_changes(old.back(), now, histories);
    return comparison;
}

std::vector<Run> read_runs(const std::vector<std::string>& folders, const Warn& warn) {
    std::vector<Run> runs;
    for (const DatedFolder& dated : in_time_order(folders, warn)) {
        runs.push_back(read_run(dated.folder, warn));
    }
    return runs;
}

}  // namespace runner
