#include "run/retest.hpp"

#include "judge/history.hpp"
#include "system/interrupt.hpp"

#include <unordered_set>

namespace runner {
namespace {

bool needs_repeat(const PhaseVerdict& phase, int repeats) {
    constexpr int fewest = 2;
    constexpr int most = 6;
    constexpr double beyond_doubt = 1e-4;
    return phase.suspect && repeats < (phase.p < beyond_doubt ? fewest : most);
}

/// The history itself knows which cases are new, gone or failing, and which of that is accepted.
void leave_to_the_history(Comparison& comparison) {
    std::erase_if(comparison.changes,
                  [](const CaseChange& change) { return change.kind >= ChangeKind::vanished; });
    for (PhaseVerdict& phase : comparison.phases) {
        if (!is_too_early_to_tell(phase.phase, phase.old_runs, phase.ratio)) continue;
        phase.suspect = false;
        if (phase.verdict == Verdict::slower) phase.verdict = Verdict::noisy;
    }
}

}  // namespace

Comparison compare_with_retests(const RunLog& log, Schedule& schedule,
                                const std::vector<Case>& cases, std::vector<Run> earlier,
                                Baseline baseline) {
    if (baseline != Baseline::whole) {
        std::unordered_set<std::string> planned;
        for (const Case& test_case : cases) planned.insert(test_case.id);
        for (Run& run : earlier)
            std::erase_if(run.records,
                          [&](const Record& one) { return !planned.contains(one.id); });
    }
    std::map<std::string, int> repeats;
    while (true) {
        Comparison comparison = compare_runs(earlier, read_run(log.folder().path(), ignore_warning),
                                             log.info().criteria.value().threshold_percent);
        if (baseline == Baseline::accepted) leave_to_the_history(comparison);
        std::set<std::string> suspects;
        for (const PhaseVerdict& phase : comparison.phases) {
            if (needs_repeat(phase, repeats[phase.id])) suspects.insert(phase.id);
        }
        for (const std::string& id : suspects) ++repeats[id];
        const Cases again =
            with_other_sides(cases, [&](const Case& one) { return suspects.contains(one.id); });
        if (again.empty() || interrupting_signal() != 0) return comparison;
        schedule.run(again, true);
    }
}

}  // namespace runner
