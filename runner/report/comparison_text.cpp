#include "report/comparison_text.hpp"

#include "text/text.hpp"
#include "text/units.hpp"

#include <fmt/core.h>

namespace runner {
namespace {

struct ChangeKind {
    std::vector<CaseChange> Comparison::* cases;
    const char* key;
    const char* words;
};

constexpr std::array<ChangeKind, 8> change_kinds{{
    {&Comparison::added, "new", "new"},
    {&Comparison::started_passing, "started_passing", "started passing"},
    {&Comparison::other_model, "other_model", "on another model of device"},
    {&Comparison::not_run, "not_run", "not run"},
    {&Comparison::failing_otherwise, "failing_otherwise", "failing in another way"},
    {&Comparison::expected_failures, "expected_failures", "stopped passing as expected"},
    {&Comparison::vanished, "vanished", "vanished"},
    {&Comparison::stopped_passing, "stopped_passing", "stopped passing"},
}};

std::string verdict_table(const Comparison& comparison, Verdict verdict, double least_change) {
    Columns table{"lrrrl", {"phase", "old", "new", "ratio (95% interval)", "case"}};
    for (const PhaseVerdict& phase : comparison.phases) {
        if (phase.verdict != verdict || std::max(phase.ratio, 1 / phase.ratio) < 1 + least_change)
            continue;
        table.row({phase.phase, time_text(phase.old_ns), time_text(phase.new_ns),
                   ratio_with_interval(phase), phase.id + (phase.verified ? "" : " (unverified)")});
    }
    return table.empty() ? "" : table.text();
}

}  // namespace

std::string verdict_words(Verdict verdict) {
    return verdict == Verdict::noisy ? "too noisy to tell" : name_of(verdict);
}

std::string comparison_summary(const Comparison& comparison) {
    std::vector<std::string> counts;
    for (const Verdict verdict :
         {Verdict::slower, Verdict::faster, Verdict::same, Verdict::noisy}) {
        counts.push_back(fmt::format("{} {}", comparison.count(verdict), verdict_words(verdict)));
    }
    std::string text = comparison.cases_in_both == 0
                           ? "nothing was compared, since no case is in an earlier run too"
                           : counted(comparison.phases.size(), "phase") + ": " + joined(counts);
    for (const ChangeKind& kind : change_kinds) {
        const std::size_t cases = (comparison.*kind.cases).size();
        if (cases > 0) text += fmt::format("; {} {}", counted(cases, "case"), kind.words);
    }
    return text;
}

std::string comparison_text(const Comparison& comparison, const Style& style, bool changes_only) {
    std::string text;
    const auto section = [&](const std::string& title, const std::string& body) {
        if (!body.empty()) text += style.strong(title + ":") + "\n" + body + "\n";
    };
    for (const Verdict verdict :
         {Verdict::same, Verdict::noisy, Verdict::faster, Verdict::slower}) {
        if (changes_only && verdict == Verdict::same) continue;
        constexpr std::size_t few = 20;
        const bool large_only =
            changes_only && verdict == Verdict::noisy && comparison.count(verdict) > few;
        section(verdict_words(verdict) + (large_only ? ", though past the threshold" : ""),
                verdict_table(comparison, verdict, large_only ? comparison.threshold : 0));
    }
    for (const ChangeKind& kind : change_kinds) {
        std::string lines;
        for (const CaseChange& change : comparison.*kind.cases) {
            lines += wrapped(one_line(change.id) + "  " + change.detail, 2, 2);
        }
        section(kind.words, lines);
    }
    section("what else differs", wrapped(joined(comparison.environment, "\n"), 2, 2));
    const auto lacks_history = [](const PhaseVerdict& phase) {
        return phase.verdict == Verdict::noisy && phase.old_runs == 1;
    };
    if (std::ranges::any_of(comparison.phases, lacks_history)) {
        text +=
            "One earlier run cannot show how much runs differ; several give sharper verdicts.\n";
    }
    const std::string summary = wrapped(comparison_summary(comparison));
    return text + (comparison.got_worse() ? style.bad(summary) : style.good(summary));
}

Json comparison_json(const Comparison& comparison) {
    Json json{{"got_worse", comparison.got_worse()},
              {"threshold_percent", 100 * comparison.threshold},
              {"summary", comparison_summary(comparison)},
              {"phases", Json::array()}};
    for (const PhaseVerdict& phase : comparison.phases) {
        json["phases"].push_back({{"id", phase.id},
                                  {"phase", phase.phase},
                                  {"verdict", name_of(phase.verdict)},
                                  {"ratio", phase.ratio},
                                  {"interval", {phase.low, phase.high}},
                                  {"p", phase.p},
                                  {"old_ns", phase.old_ns},
                                  {"new_ns", phase.new_ns},
                                  {"old_runs", phase.old_runs}});
    }
    for (const ChangeKind& kind : change_kinds) {
        Json& list = json[kind.key] = Json::array();
        for (const CaseChange& change : comparison.*kind.cases) {
            list.push_back({{"id", change.id}, {"detail", change.detail}});
        }
    }
    json["environment"] = comparison.environment;
    return json;
}

}  // namespace runner
