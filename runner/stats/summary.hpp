// Summaries of samples, and when there are enough of them.
#pragma once

#include <cmath>
#include <span>
#include <vector>

namespace runner {

/// Interpolates between neighbours. 0 for no samples.
double quantile(std::vector<double> samples, double fraction);
double median(const std::vector<double>& samples);
double mean(std::span<const double> samples);
/// The interquartile range over the median.
double relative_spread(const std::vector<double>& samples);

/// The relative standard error of the median, from the interquartile range of normal samples.
double median_error(const std::vector<double>& samples);

/// Fills in a phase's figures from its samples.
void summarise(auto& phase) {
    phase.median_ns = median(phase.samples_ns);
    phase.command_sum_ns = median(phase.command_sums_ns);
    phase.wall_ns = median(phase.walls_ns);
    phase.lead_in_ns = median(phase.lead_ins_ns);
    phase.mean_ns = std::round(mean(phase.samples_ns));
    phase.min_ns = quantile(phase.samples_ns, 0);
    phase.spread = std::round(relative_spread(phase.samples_ns) * 1e5) / 1e5;
}

/// Of 6 or more sorted samples: how many to leave out at each end for the rest to span the true
/// median in at least 95 of 100.
std::size_t median_interval_rank(std::size_t count);

inline constexpr std::size_t fewest_for_stability = 10;

/// Whether the median's 95% confidence interval, from order statistics, is within 1% of it.
bool median_is_stable(std::vector<double> samples);

}  // namespace runner
