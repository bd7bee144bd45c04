#include "judge/phase_verdicts.hpp"

#include <algorithm>
#include <cmath>

#include "judge/noise.hpp"
#include "stats/significance.hpp"
#include "stats/summary.hpp"

namespace runner {
namespace {

constexpr double significance = 0.05;
/// A CPU's speed drifts with its host's load, which can hide much of a slowdown for a while.
constexpr double suspicion_on_a_cpu = 0.15;
/// Of the share of time that threads wait for a core, so much differs by chance.
constexpr double usual_change_in_load = 0.1;

/// The part of a change that `excuse` cannot account for.
double beyond(double change, double excuse) {
    return change > 0 ? std::max(change - std::max(excuse, 0.0), 0.0)
                      : std::min(change - std::min(excuse, 0.0), 0.0);
}

/// Its `p` is of the phase against the rest of its run, and not yet corrected.
struct MeasuredChange : PhaseVerdict {
    double plain_p = 1;  ///< Of all its change.
};

MeasuredChange measured_change(const PhaseRuns& series, const std::vector<double>& attempts,
                               double threshold) {
    const auto runs = static_cast<double>(series.old.size());
    // Repeats average out only what differs between them.
    const double gain = series.within_a_run * (1 - 1 / static_cast<double>(attempts.size()));
    const Variance own = series.own.times(1 + 1 / runs - gain);
    const double change = median(attempts) - mean(series.old);
    const double half_width =
        std::hypot(own.half_width(), series.of_whole_runs.times(1 + 1 / runs).half_width()) +
        series.tick;
    // A thread that waits half the time takes twice as long, and holds up the others besides.
    const double load =
        beyond(2 * series.load_change, std::copysign(usual_change_in_load, series.load_change));
    const double sure = beyond(beyond(change, std::copysign(series.tick, change)), load);

    constexpr double widest = 50;
    MeasuredChange measured;
    measured.id = series.record->id;
    measured.phase = series.phase->name;
    measured.old_ns = std::exp(mean(series.old));
    measured.ratio = std::exp(change);
    measured.new_ns = measured.old_ns * measured.ratio;
    measured.low = std::exp(std::max(change - half_width - std::max(load, 0.0), -widest));
    measured.high = std::exp(std::min(change + half_width - std::min(load, 0.0), widest));
    measured.p = own.p_of(beyond(sure, series.whole_change));
    measured.plain_p = own.p_of(sure);
    measured.old_runs = series.old.size();
    measured.verified = series.record->verified;
    const double suspicion =
        series.record->device.type == DeviceType::gpu ? significance : suspicion_on_a_cpu;
    measured.suspect =
        measured.ratio >= 1 + threshold && own.p_of(beyond(change, series.tick)) / 2 < suspicion;
    return measured;
}

bool was_retested(const PhaseRuns& series, double threshold) {
    return series.attempts.size() > 1 &&
           measured_change(series, {series.attempts.front()}, threshold).suspect;
}

/// The first attempt was picked for being slow, so it is no evidence. The repeats count together
/// while each is past the threshold; otherwise the last one counts.
MeasuredChange retested_change(const PhaseRuns& series, double threshold) {
    std::vector<double> repeats{series.attempts.begin() + 1, series.attempts.end()};
    const bool confirmed = std::ranges::min(repeats) >= mean(series.old) + std::log1p(threshold);
    if (!confirmed) repeats = {series.attempts.back()};
    MeasuredChange change = measured_change(series, repeats, threshold);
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
    const std::vector<PhaseRuns> all = gather_phase_runs(cases);
    std::vector<MeasuredChange> changes;
    std::vector<double> all_p;
    std::vector<std::size_t> retested;
    std::vector<double> retested_p;
    for (const PhaseRuns& series : all) {
        if (was_retested(series, threshold)) {
            retested.push_back(changes.size());
            retested_p.push_back(changes.emplace_back(retested_change(series, threshold)).p);
        } else {
            changes.push_back(measured_change(series, {series.attempts.back()}, threshold));
        }
        all_p.push_back(changes.back().p);
    }
    all_p = holm_adjusted(all_p);
    // Repeats are a fresh experiment on the suspects alone, as far as their noise is fresh.
    retested_p = holm_adjusted(retested_p);
    for (std::size_t i = 0; i < retested.size(); ++i) {
        const double fresh = all[retested[i]].within_a_run;
        double& p = all_p[retested[i]];
        p = std::pow(p, 1 - fresh) * std::pow(retested_p[i], fresh);
    }
    std::vector<PhaseVerdict> verdicts;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const PhaseRuns& series = all[i];
        PhaseVerdict& verdict = verdicts.emplace_back(static_cast<const PhaseVerdict&>(changes[i]));
        verdict.p = all_p[i];
        if (series.whole_change != 0) {
            // A second way to a verdict, so each has half of the chance to err.
            const bool with_the_run = (series.whole_change > 0) == (verdict.ratio > 1);
            const double whole_p =
                with_the_run ? std::max(2 * series.whole_change_p, changes[i].plain_p) : 1;
            verdict.p = std::min({2 * verdict.p, whole_p, 1.0});
        }
        verdict.verdict = verdict_of(verdict, threshold);
    }
    return verdicts;
}

}  // namespace runner
