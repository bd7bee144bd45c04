#include "compare/verdicts.hpp"

#include "stats/significance.hpp"
#include "stats/summary.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace runner {
namespace {

constexpr double significance = 0.05;
constexpr double prior_weight = 8;
constexpr std::size_t fewest_peers = 8;
// No measurement repeats better than this, however well its samples agree.
constexpr double least_deviation = 0.005;
constexpr double least_jitter_ns = 250;
// With one earlier run, nothing shows how runs differ; whatever the host does is noisier.
constexpr double unknown_device_deviation = 0.0125;
constexpr double unknown_host_deviation = 0.04;

/// One phase of one case, in logarithms of its medians.
struct Series {
    const Record* record;
    const Phase* phase;
    std::vector<double> old{};
    double old_error = 0;  ///< The earlier medians' typical error, from their own samples.

    [[nodiscard]] double now() const { return std::log(phase->median_ns); }
};

/// The relative standard error of a median, from the interquartile range of normal samples.
double median_error(const Phase& phase) {
    const auto samples = static_cast<double>(std::max<std::size_t>(phase.samples_ns.size(), 1));
    const double spread = std::clamp(relative_spread(phase.samples_ns), 0.0, 10.0);
    return 1.2533 * spread / 1.349 / std::sqrt(samples);
}

std::vector<Series> gather_series(const std::vector<CaseHistory>& cases) {
    std::vector<Series> all;
    for (const CaseHistory& history : cases) {
        if (history.now->status != Status::passed) continue;
        for (const Phase& phase : history.now->phases) {
            Series series{history.now, &phase};
            std::vector<double> errors;
            for (const Record* record : history.earlier) {
                const Phase* before = record->phase(phase.name);
                if (record->status != Status::passed || before == nullptr ||
                    before->median_ns < 1) {
                    continue;
                }
                series.old.push_back(std::log(before->median_ns));
                errors.push_back(median_error(*before));
            }
            series.old_error = median(errors);
            if (!series.old.empty() && phase.median_ns >= 1) all.push_back(std::move(series));
        }
    }
    return all;
}

/// How much such phases differ from run to run, judged by all of them together.
double shared_deviation(const std::vector<const Series*>& peers) {
    std::vector<double> variances;
    std::vector<double> freedoms;
    std::vector<double> changes;
    for (const Series* series : peers) {
        changes.push_back(series->now() - mean(series->old));
        if (series->old.size() < 2) continue;
        variances.push_back(sample_variance(series->old));
        freedoms.push_back(static_cast<double>(series->old.size() - 1));
    }
    const double seen = variances.empty() ? 0 : typical_deviation(variances, median(freedoms));
    if (mean(freedoms) * static_cast<double>(freedoms.size()) >= prior_weight) return seen;
    const Series& any = *peers.front();
    const bool on_host = any.record->device.type != "gpu" || any.phase->name != "kernel";
    // Changes scatter about their own median, so a slowdown of every case is not taken for noise.
    const double scatter =
        peers.size() < fewest_peers ? 0 : robust_deviation(changes) / std::sqrt(2);
    return std::max({seen, scatter, on_host ? unknown_host_deviation : unknown_device_deviation});
}

std::string peer_group(const Series& series) {
    return series.record->device.label + "/" + series.record->plugin + "/" + series.phase->name;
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
    const std::vector<Series> all = gather_series(cases);
    std::map<std::string, std::vector<const Series*>> groups;
    for (const Series& series : all) groups[peer_group(series)].push_back(&series);
    std::map<std::string, double> deviations;
    for (const auto& [group, peers] : groups) deviations[group] = shared_deviation(peers);

    std::vector<PhaseVerdict> verdicts;
    std::vector<double> p_values;
    for (const Series& series : all) {
        const double old_ns = std::exp(mean(series.old));
        const double deviation =
            std::max({deviations.at(peer_group(series)), series.old_error,
                      median_error(*series.phase), least_deviation, least_jitter_ns / old_ns});
        const Difference change =
            test_new_value(series.old, series.now(), {deviation, prior_weight});
        constexpr double widest = 50;
        verdicts.push_back({.id = series.record->id,
                            .phase = series.phase->name,
                            .old_ns = old_ns,
                            .new_ns = series.phase->median_ns,
                            .ratio = std::exp(change.estimate),
                            .low = std::exp(std::max(change.low, -widest)),
                            .high = std::exp(std::min(change.high, widest)),
                            .old_runs = series.old.size()});
        p_values.push_back(change.p);
    }
    p_values = holm_adjusted(p_values);
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
        verdicts[i].p = p_values[i];
        verdicts[i].verdict = verdict_of(verdicts[i], threshold);
    }
    return verdicts;
}

}  // namespace runner
