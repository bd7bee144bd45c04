#include "compare/comparison.hpp"

#include "compare/environment.hpp"
#include "compare/verdicts.hpp"
#include "results/history.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace runner {
namespace {

std::string status_text(const Record& record) {
    return name_of(record.status) + (record.reason.empty() ? "" : ": " + first_line(record.reason));
}

void note_change(const Record& before, const Record& now, Comparison& comparison) {
    const bool passed = before.status == Status::passed;
    if (passed && now.status != Status::passed) {
        (now.expected ? comparison.expected_failures : comparison.stopped_passing)
            .push_back({now.id, status_text(now)});
    } else if (!passed && now.status == Status::passed) {
        comparison.started_passing.push_back({now.id, "was " + status_text(before)});
    } else if (passed) {
        for (const Phase& phase : before.phases) {
            if (now.phase(phase.name) != nullptr) continue;
            comparison.vanished.push_back({now.id, "its phase " + phase.name + " is gone"});
        }
    }
}

}  // namespace

std::size_t Comparison::count(Verdict verdict) const {
    return static_cast<std::size_t>(std::ranges::count(phases, verdict, &PhaseVerdict::verdict));
}

Comparison compare_runs(const std::vector<Run>& old, const Run& now, double threshold_percent) {
    std::unordered_map<std::string, std::vector<const Record*>> earlier;
    for (const Run& run : old) {
        for (const Record& record : run.records) earlier[record.id].push_back(&record);
    }
    Comparison comparison;
    comparison.threshold = threshold_percent / 100;
    std::vector<CaseHistory> histories;
    std::unordered_set<std::string> present;
    for (const Record& record : now.records) {
        present.insert(record.id);
        const auto before = earlier.find(record.id);
        if (before == earlier.end()) {
            comparison.added.push_back({record.id, status_text(record)});
            continue;
        }
        note_change(*before->second.back(), record, comparison);
        histories.push_back({before->second, &record});
        if (const auto repeats = now.earlier_passes.find(record.id);
            repeats != now.earlier_passes.end()) {
            histories.back().repeats = repeats->second;
        }
    }
    // Only the latest run counts here, or a case dropped on purpose would fail every later night.
    for (const Record& record : old.back().records) {
        if (present.contains(record.id)) continue;
        comparison.vanished.push_back({record.id, "was " + name_of(record.status)});
    }
    comparison.phases = judge_phases(histories, comparison.threshold);
    comparison.environment = environment_changes(old.back(), now, histories);
    return comparison;
}

std::vector<Run> read_runs(const std::vector<std::string>& folders, const Warn& warn) {
    std::vector<Run> runs;
    for (const DatedFolder& dated : in_time_order(folders)) {
        runs.push_back(read_run(dated.folder, warn));
    }
    return runs;
}

}  // namespace runner
