#include "experiments/retest.hpp"

#include <set>
#include <unordered_set>

namespace runner {
namespace {

bool needs_repeat(const PhaseVerdict& phase, int repeats) {
    constexpr int fewest = 2;
    constexpr int most = 6;
    constexpr double beyond_doubt = 1e-4;
    return phase.suspect && repeats < (phase.p < beyond_doubt ? fewest : most);
}

std::vector<std::string> slower_ids(const Comparison& comparison) {
    std::set<std::string> ids;
    for (const PhaseVerdict& phase : comparison.phases) {
        if (phase.verdict == Verdict::slower) ids.insert(phase.id);
    }
    return {ids.begin(), ids.end()};
}

}  // namespace

Comparison judge_with_retests(Campaign& campaign, const std::vector<Case>& cases, bool narrowed,
                              std::vector<Run> earlier, double threshold_percent) {
    if (narrowed) {
        std::unordered_set<std::string> planned;
        for (const Case& which : cases) planned.insert(which.id);
        for (Run& run : earlier) {
            std::erase_if(run.records,
                          [&](const Record& one) { return !planned.contains(one.id); });
        }
    }
    std::map<std::string, int> repeats;
    while (true) {
        Comparison comparison = compare_runs(
            earlier, read_run(campaign.folder(), [](const std::string& /*said_later*/) {}),
            threshold_percent);
        std::set<std::string> suspects;
        for (const PhaseVerdict& phase : comparison.phases) {
            if (needs_repeat(phase, repeats[phase.id])) suspects.insert(phase.id);
        }
        for (const std::string& id : suspects) ++repeats[id];
        const Cases again =
            with_rivals(cases, [&](const Case& which) { return suspects.contains(which.id); });
        if (again.empty()) {
            campaign.note_slower(slower_ids(comparison));
            return comparison;
        }
        campaign.run(again, Experiment::retest);
    }
}

}  // namespace runner
