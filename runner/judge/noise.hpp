// One phase of one case over several runs, and how much it differs between them by chance.
#pragma once

#include "judge/phase_verdicts.hpp"
#include "stats/significance.hpp"

#include <vector>

namespace runner {

/// Times are logarithms of medians. The variances are of one run's value.
struct PhaseRuns {
    const Record* record;
    const Phase* phase;
    std::vector<double> old{};
    std::vector<std::size_t> runs{};  ///< Which run each of those is of.
    std::vector<double> attempts{};   ///< Of the new run; the one that counts is last.
    double least_deviation = 0;
    double tick = 0;         ///< The clock's step, over the time.
    double load_change = 0;  ///< What other work on the host may account for.

    Variance own{};            ///< Beside what all phases of a run share.
    double within_a_run = 0;   ///< The share of `own` that differs from repeat to repeat.
    Variance of_whole_runs{};  ///< What they share; 0 where the phases are too few to tell.
    double whole_change = 0;   ///< Of the new run, in most phases.
    double whole_change_p = 1;
};

/// Of the phases that passed now and in some earlier run.
std::vector<PhaseRuns> gather_phase_runs(const std::vector<CaseHistory>& cases);

/// The deviation below which no measurement repeats, however well its samples agree.
double least_deviation(bool on_gpu, double time_ns);

/// What is believed of runs until there are enough to show it.
double assumed_deviation(DeviceType device, bool is_gpu_kernel);

/// With fewer, a change of a whole run cannot be told from one of its phases.
inline constexpr std::size_t fewest_peers = 8;

/// The `wanted` items nearest to that one.
template <class Item>
std::span<const Item> peers_around(const std::vector<Item>& items, std::size_t position,
                                   std::size_t wanted) {
    const std::size_t count = std::min(wanted, items.size());
    return std::span{items}.subspan(
        std::min(position - std::min(position, count / 2), items.size() - count), count);
}

}  // namespace runner
