#include "compare/series.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "stats/significance.hpp"
#include "stats/summary.hpp"

namespace runner {
namespace {

// No measurement repeats better than this, however well its samples agree. On the host, a short
// phase depends on which core wakes up and whose cache holds the data.
constexpr double least_deviation = 0.005;
constexpr double device_jitter_ns = 250;
constexpr double host_jitter_ns = 5000;

// With one earlier run, nothing shows how runs differ.
constexpr double unknown_gpu_kernel_deviation = 0.0125;
constexpr double unknown_other_deviation = 0.04;

/// The relative standard error of a median, from the interquartile range of normal samples.
double median_error(const Phase& phase) {
    const auto samples = static_cast<double>(std::max<std::size_t>(phase.samples_ns.size(), 1));
    const double spread = std::clamp(relative_spread(phase.samples_ns), 0.0, 10.0);
    return 1.2533 * spread / 1.349 / std::sqrt(samples);
}

const Phase* timed_phase(const Record& record, const std::string& name) {
    const Phase* phase = record.status == Status::passed ? record.phase(name) : nullptr;
    return phase != nullptr && phase->median_ns >= 1 ? phase : nullptr;
}

bool is_on_gpu(const Series& series) {
    return series.record->device.type == DeviceType::gpu &&
           series.phase->clock == PhaseClock::device;
}

bool is_gpu_kernel(const Series& series) {
    return is_on_gpu(series) && series.phase->name == "kernel";
}

Series series_of(const CaseHistory& history, const Phase& phase) {
    Series series{history.now, &phase};
    std::vector<double> errors;
    for (const Record* record : history.earlier) {
        if (const Phase* before = timed_phase(*record, phase.name)) {
            series.old.push_back(std::log(before->median_ns));
            errors.push_back(median_error(*before));
        }
    }
    for (const Record& record : history.repeats) {
        if (const Phase* repeat = timed_phase(record, phase.name)) {
            series.attempts.push_back(std::log(repeat->median_ns));
        }
    }
    series.attempts.push_back(std::log(phase.median_ns));
    const double jitter_ns = is_on_gpu(series) ? device_jitter_ns : host_jitter_ns;
    series.deviation = std::max({median(errors), median_error(phase), least_deviation,
                                 jitter_ns / std::exp(mean(series.old))});
    return series;
}

using Peers = std::span<Series* const>;

Peers peers_around(Peers group, std::size_t position, std::size_t wanted) {
    const std::size_t count = std::min(wanted, group.size());
    return group.subspan(std::min(position - std::min(position, count / 2), group.size() - count),
                         count);
}

/// Changes scatter about their own median, so a slowdown of every case is not taken for noise.
double scatter_of_changes(Peers peers) {
    constexpr std::size_t fewest = 8;
    std::vector<double> changes;
    for (const Series* series : peers)
        changes.push_back(series->attempts.back() - mean(series->old));
    return changes.size() < fewest ? 0 : robust_deviation(changes) / std::sqrt(2);
}

double shared_deviation(Peers group, std::size_t position) {
    double squares = 0;
    double freedom = 0;
    for (const Series* series : peers_around(group, position, 12)) {
        const auto own_freedom = static_cast<double>(series->old.size() - 1);
        squares += own_freedom * sample_variance(series->old);
        freedom += own_freedom;
    }
    const double seen = freedom > 0 ? std::sqrt(squares / freedom) : 0;
    if (freedom >= prior_weight) return seen;

    // A robust estimate needs more peers to be as steady.
    return std::max(
        {seen, scatter_of_changes(peers_around(group, position, 32)),
         is_gpu_kernel(*group[position]) ? unknown_gpu_kernel_deviation : unknown_other_deviation});
}

/// Noise depends far more on how long a phase takes than on what it computes.
void learn_from_phases_of_like_length(std::vector<Series*>& group) {
    std::ranges::stable_sort(group, {}, [](const Series* series) { return mean(series->old); });
    for (std::size_t i = 0; i < group.size(); ++i) {
        group[i]->deviation = std::max(group[i]->deviation, shared_deviation(group, i));
    }
}

}  // namespace

std::vector<Series> gather_series(const std::vector<CaseHistory>& cases) {
    std::vector<Series> all;
    for (const CaseHistory& history : cases) {
        for (const Phase& phase : history.now->phases) {
            if (timed_phase(*history.now, phase.name) == nullptr) continue;
            Series series = series_of(history, phase);
            if (!series.old.empty()) all.push_back(std::move(series));
        }
    }
    std::map<std::pair<std::string, bool>, std::vector<Series*>> groups;
    for (Series& series : all)
        groups[{series.record->device.label, is_gpu_kernel(series)}].push_back(&series);
    for (auto& [kind, group] : groups) learn_from_phases_of_like_length(group);
    return all;
}

}  // namespace runner
