#include "compare/verdicts.hpp"

#include <algorithm>
#include <cmath>

#include "compare/series.hpp"
#include "stats/significance.hpp"
#include "stats/summary.hpp"

namespace runner {
namespace {

constexpr double significance = 0.05;

/// Repeats add weight only while each confirms the slowdown; otherwise the last attempt counts.
std::vector<double> counted_attempts(const Series& series, double threshold) {
    const bool confirmed =
        std::ranges::min(series.attempts) >= mean(series.old) + std::log1p(threshold);
    return confirmed ? series.attempts : std::vector{series.attempts.back()};
}

/// Its p-value is not yet corrected.
PhaseVerdict measured_change(const Series& series, double threshold) {
    const Difference change = test_new_values(series.old, counted_attempts(series, threshold),
                                              {series.deviation, prior_weight});
    constexpr double widest = 50;
    const double old_ns = std::exp(mean(series.old));
    const double ratio = std::exp(change.estimate);
    return {.id = series.record->id,
            .phase = series.phase->name,
            .old_ns = old_ns,
            .new_ns = old_ns * ratio,
            .ratio = ratio,
            .low = std::exp(std::max(change.low, -widest)),
            .high = std::exp(std::min(change.high, widest)),
            .p = change.p,
            .old_runs = series.old.size(),
            .suspect = ratio >= 1 + threshold && change.p / 2 < significance};
}

Verdict verdict_of(const PhaseVerdict& phase, double threshold) {
    const double limit = 1 + threshold;
    const bool large = phase.ratio >= limit || phase.ratio <= 1 / limit;
    if (!large) return phase.high / phase.ratio <= limit ? Verdict::same : Verdict::noisy;
    if (phase.p >= significance) return Verdict::noisy;
    return phase.ratio > 1 ? Verdict::slower : Verdict::faster;
}

}  // namespace

std::vector<PhaseVerdict> judge_phases(const std::vector<CaseHistory>& cases, double threshold) {
    std::vector<PhaseVerdict> verdicts;
    std::vector<double> p_values;
    for (const Series& series : gather_series(cases)) {
        p_values.push_back(verdicts.emplace_back(measured_change(series, threshold)).p);
    }
    p_values = holm_adjusted(p_values);
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
        verdicts[i].p = p_values[i];
        verdicts[i].verdict = verdict_of(verdicts[i], threshold);
    }
    return verdicts;
}

}  // namespace runner
