#include "compare/findings.hpp"

#include "text/text.hpp"
#include "text/units.hpp"

#include <fmt/core.h>

#include <set>

namespace runner {

std::string ratio_with_interval(const PhaseVerdict& phase) {
    constexpr double widest = 1e4;
    if (phase.high > widest * phase.low)
        return fmt::format("{:#.3g}x (no useful interval)", phase.ratio);
    return fmt::format("{:#.3g}x ({:#.3g} to {:#.3g})", phase.ratio, phase.low, phase.high);
}

std::string findings_summary(const std::vector<Finding>& findings) {
    std::map<std::string, std::set<std::string>> by_kind;
    for (const Finding& finding : findings) by_kind[finding.kind].insert(finding.id);
    std::vector<std::string> parts;
    parts.reserve(by_kind.size());
    for (const auto& [kind, ids] : by_kind)
        parts.push_back(counted(ids.size(), "case") + " " + kind);
    return joined(parts);
}

std::string trouble_summary(const Standing& standing) {
    return replaced(findings_summary(findings_of(standing)), "slower", "slower than accepted");
}

std::vector<Finding> findings_of(const Comparison& comparison) {
    std::vector<Finding> all;
    for (const PhaseVerdict& phase : comparison.phases) {
        if (phase.verdict != Verdict::slower) continue;
        all.push_back({phase.id, "slower", phase.phase,
                       fmt::format("{}, from {} to {}", ratio_with_interval(phase),
                                   time_text(phase.old_ns), time_text(phase.new_ns))});
    }
    for (const CaseChange& change : comparison.stopped_passing)
        all.push_back({change.id, "stopped passing", "", change.detail});
    for (const CaseChange& change : comparison.vanished)
        all.push_back({change.id, "vanished", "", change.detail});
    return all;
}

std::vector<Finding> findings_of(const Standing& standing) {
    std::map<std::pair<std::string, std::size_t>, const LastingStep*> steps;
    for (const LastingStep& step : standing.steps) steps[{step.id, step.night}] = &step;
    std::vector<Finding> all;
    for (const Trouble& trouble : standing.troubles) {
        std::string detail = trouble.phase.empty() ? "" : fmt::format("{:.2f}x ", trouble.ratio);
        detail += "since " + standing.nights[trouble.since].name;
        const auto step = steps.find({trouble.id, trouble.since});
        if (step != steps.end() && !step->second->changed.empty())
            detail += "; changed then: " + joined(step->second->changed, "; ");
        all.push_back({trouble.id, trouble.state, trouble.phase, detail});
    }
    return all;
}

void add_findings(std::vector<Finding>& to, std::vector<Finding> more) {
    std::set<std::pair<std::string, std::string>> known;
    for (const Finding& finding : to) known.emplace(finding.id, finding.phase);
    for (Finding& finding : more) {
        if (!known.contains({finding.id, finding.phase})) to.push_back(std::move(finding));
    }
}

}  // namespace runner
