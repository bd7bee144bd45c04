#include "cli/baseline.hpp"

#include "cli/console.hpp"

#include <set>

namespace runner {
namespace {

bool needs_repeat(const PhaseVerdict& phase, int repeats) {
    constexpr int fewest = 2;
    constexpr int most = 6;
    constexpr double beyond_doubt = 1e-4;
    return phase.suspect && repeats < (phase.p < beyond_doubt ? fewest : most);
}

}  // namespace

Baseline::Baseline(const std::vector<std::string>& folders, double threshold_percent)
    : runs_{read_runs(folders, print_warning)}, threshold_percent_{threshold_percent} {}

void Baseline::keep_only(const std::function<bool(const std::string&)>& wanted) {
    for (Run& run : runs_) {
        std::erase_if(run.records, [&](const Record& record) { return !wanted(record.id); });
    }
}

Comparison Baseline::judge(
    const fs::path& folder, const std::vector<Case>& cases,
    const std::function<void(const std::vector<const Case*>&)>& measure_again) const {
    std::map<std::string, int> repeats;
    while (true) {
        Comparison comparison = compare_runs(
            runs_, read_run(folder, [](const std::string& /*said_later*/) {}), threshold_percent_);
        std::set<std::string> suspects;
        for (const PhaseVerdict& phase : comparison.phases) {
            if (needs_repeat(phase, repeats[phase.id])) suspects.insert(phase.id);
        }
        std::vector<const Case*> again;
        for (const Case& which : cases) {
            if (!suspects.contains(which.id)) continue;
            ++repeats[which.id];
            again.push_back(&which);
        }
        if (again.empty()) return comparison;
        measure_again(again);
    }
}

}  // namespace runner
