#include "compare/verdicts.hpp"

#include <algorithm>
#include <cmath>

#include "compare/series.hpp"
#include "stats/significance.hpp"
#include "stats/summary.hpp"

namespace runner {
namespace {

constexpr double significance = 0.05;

/// Its p-value is not yet corrected.
PhaseVerdict measured_change(const Series& series, const std::vector<double>& attempts,
                             double threshold) {
    const Difference change =
        test_new_values(series.old, attempts, {series.deviation, prior_weight});
    // A CPU's speed drifts with its host's load, which can hide much of a slowdown for a while.
    const double suspicion = series.record->device.type == DeviceType::gpu ? significance : 0.15;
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
            .verified = series.record->verified,
            .suspect = ratio >= 1 + threshold && change.p / 2 < suspicion};
}

bool was_retested(const Series& series, double threshold) {
    return series.attempts.size() > 1 &&
           measured_change(series, {series.attempts.front()}, threshold).suspect;
}

/// The first attempt was picked for being slow, so it is no evidence. The repeats count together
/// while each is past the threshold; otherwise the last one counts.
PhaseVerdict retested_change(const Series& series, double threshold) {
    std::vector<double> repeats{series.attempts.begin() + 1, series.attempts.end()};
    const bool confirmed = std::ranges::min(repeats) >= mean(series.old) + std::log1p(threshold);
    if (!confirmed) repeats = {series.attempts.back()};
    PhaseVerdict change = measured_change(series, repeats, threshold);
    change.suspect = confirmed;
    return change;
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
    std::vector<double> all_p;
    std::vector<std::size_t> retested;
    std::vector<double> retested_p;
    for (const Series& series : gather_series(cases)) {
        if (was_retested(series, threshold)) {
            retested.push_back(verdicts.size());
            retested_p.push_back(verdicts.emplace_back(retested_change(series, threshold)).p);
        } else {
            verdicts.push_back(measured_change(series, {series.attempts.back()}, threshold));
        }
        all_p.push_back(verdicts.back().p);
    }
    all_p = holm_adjusted(all_p);
    // Repeats are a fresh experiment, on the suspects alone.
    retested_p = holm_adjusted(retested_p);
    for (std::size_t i = 0; i < retested.size(); ++i) all_p[retested[i]] = retested_p[i];

    for (std::size_t i = 0; i < verdicts.size(); ++i) {
        verdicts[i].p = all_p[i];
        verdicts[i].verdict = verdict_of(verdicts[i], threshold);
    }
    return verdicts;
}

}  // namespace runner
