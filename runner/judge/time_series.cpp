#include "judge/time_series.hpp"

#include "judge/noise.hpp"
#include "stats/summary.hpp"

#include <algorithm>

namespace runner {
namespace {

/// The series of one device whose noise is alike.
using Group = std::vector<TimeSeries*>;

/// What an expected deviation counts for. Each night of the series itself counts a half.
constexpr double weight_of_an_assumption = 2;
constexpr double weight_of_peers = 4;

bool is_gpu_kernel(const TimeSeries& series) {
    return series.setup->device_type == DeviceType::gpu && *series.phase == "kernel";
}

double assumed_deviation(const TimeSeries& series) {
    return runner::assumed_deviation(series.setup->device_type, is_gpu_kernel(series));
}

/// A few nights show little of their noise, so what is expected counts beside them.
double blended_deviation(std::span<const double> times, double least, double expected,
                         double weight) {
    if (times.size() < shortest_level) return std::max(least, expected);
    constexpr double most = 0.5;
    const double seen =
        std::clamp(deviation_between_neighbours(times), std::min(least, most), most);
    const double own_weight = 0.5 * static_cast<double>(times.size() - 1);
    return std::max(least, std::exp(std::lerp(std::log(seen), std::log(expected),
                                              weight / (weight + own_weight))));
}

/// By night, the median of how far the series are from their usual times; where enough have one.
std::map<std::size_t, double> shifts_of(const Group& group) {
    std::map<std::size_t, std::vector<double>> offsets;
    for (const TimeSeries* series : group) {
        if (series->nights.size() < shortest_level) continue;
        const double usual = median(series->times);
        for (std::size_t i = 0; i < series->nights.size(); ++i)
            offsets[series->nights[i]].push_back(series->times[i] - usual);
    }
    std::map<std::size_t, double> shifts;
    for (const auto& [night, of_night] : offsets) {
        if (of_night.size() >= fewest_peers) shifts[night] = median(of_night);
    }
    return shifts;
}

/// A shift that lasts stays in the series, since a driver may well slow them all.
void take_out_passing_shifts(const Group& group, std::vector<OddNight>& odd_nights) {
    constexpr double least_deviation_of_a_night = 0.003;
    std::map<std::size_t, double> shifts = shifts_of(group);
    std::vector<double> values;
    values.reserve(shifts.size());
    for (const auto& [night, shift] : shifts) values.push_back(shift);
    const double deviation =
        blended_deviation(values, least_deviation_of_a_night, assumed_deviation(*group.front()),
                          weight_of_an_assumption);
    const std::vector<Level> levels = find_levels(values, deviation, true);
    std::size_t position = 0;
    for (auto& [night, shift] : shifts) {
        shift -= level_at(levels, position++).value;
        if (std::abs(shift) > outlier_deviations * deviation)
            odd_nights.push_back({night, group.front()->setup->device, std::exp(shift)});
    }
    for (TimeSeries* series : group) {
        for (std::size_t i = 0; i < series->nights.size(); ++i)
            series->times[i] -= shifts[series->nights[i]];
    }
}

/// A series' peers are those nearest to it in length.
void estimate_deviations(Group group) {
    constexpr std::size_t peers = 32;
    // Of hundreds of series, some look quieter than they are.
    constexpr double least_share_of_peers = 0.9;
    std::ranges::stable_sort(group, {},
                             [](const TimeSeries* series) { return series->times.front(); });
    std::vector<double> seen;
    for (const TimeSeries* series : group)
        seen.push_back(series->times.size() > shortest_level
                           ? deviation_between_neighbours(series->times)
                           : NAN);
    for (std::size_t i = 0; i < group.size(); ++i) {
        TimeSeries& series = *group[i];
        std::vector<double> of_peers;
        std::ranges::copy_if(peers_around(seen, i, peers), std::back_inserter(of_peers),
                             [](double value) { return !std::isnan(value); });
        const double least = least_deviation(series.setup->device_type == DeviceType::gpu,
                                             std::exp(median(series.times)));
        const double usual = std::max(least, median(of_peers));
        series.deviation =
            of_peers.size() < fewest_peers
                ? blended_deviation(series.times, least, assumed_deviation(series),
                                    weight_of_an_assumption)
                : blended_deviation(series.times, std::max(least, least_share_of_peers * usual),
                                    usual, weight_of_peers);
    }
}

/// Whether something besides the times says that the first night may have a level of its own.
bool changed_after_the_first(const TimeSeries& series, const NightTable& table) {
    return series.nights.size() > 1 &&
           (series.of_case->entries[series.nights[1]].judged_slower ||
            !table.changes(*series.of_case, series.nights[0], series.nights[1]).empty());
}

}  // namespace

AllSeries find_series(const NightTable& table) {
    AllSeries all;
    for (const auto& [id, of_case] : table.cases) {
        for (const auto& [phase, of_phase] : of_case.phases) {
            TimeSeries series{&id, &phase, &of_case};
            for (std::size_t night = 0; night < of_phase.log_times.size(); ++night) {
                if (std::isnan(of_phase.log_times[night])) continue;
                series.nights.push_back(night);
                series.measured.push_back(of_phase.log_times[night]);
            }
            if (series.nights.empty()) continue;
            series.times = series.measured;
            series.setup = &table.setups[of_case.entries[series.nights.back()].setup];
            series.tick = of_phase.tick_ns / std::exp(std::ranges::min(series.times));
            all.series.push_back(std::move(series));
        }
    }
    std::map<std::pair<std::string, bool>, Group> groups;
    for (TimeSeries& series : all.series)
        groups[{series.setup->device, is_gpu_kernel(series)}].push_back(&series);
    for (const auto& [kind, group] : groups) {
        take_out_passing_shifts(group, all.odd_nights);
        estimate_deviations(group);
    }
    for (TimeSeries& series : all.series)
        series.levels =
            find_levels(series.times, series.deviation, changed_after_the_first(series, table));
    return all;
}

}  // namespace runner
