#include "compare/courses.hpp"

#include "compare/series.hpp"
#include "stats/summary.hpp"

#include <algorithm>
#include <cmath>

namespace runner {
namespace {

using Group = std::vector<Course*>;

bool is_gpu_kernel(const Course& course) {
    return course.device->type == DeviceType::gpu && *course.phase == "kernel";
}

/// A few nights show little of their noise, so what is expected counts beside them.
double settled_deviation(std::span<const double> times, double least, double expected,
                         double weight) {
    if (times.size() < lasting) return std::max(least, expected);
    constexpr double most = 0.5;
    const double seen =
        std::clamp(deviation_between_neighbours(times), std::min(least, most), most);
    const double own_weight = 0.5 * static_cast<double>(times.size() - 1);
    return std::max(least, std::exp(std::lerp(std::log(seen), std::log(expected),
                                              weight / (weight + own_weight))));
}

double level_at(const std::vector<Level>& levels, std::size_t position) {
    return (std::ranges::upper_bound(levels, position, {}, &Level::first) - 1)->value;
}

/// What lasts stays in the courses, since a driver may well slow them all.
void take_out_passing_shifts(const Group& group, std::size_t night_count,
                             std::vector<OddNight>& odd_nights) {
    std::vector<std::vector<double>> offsets(night_count);
    for (const Course* course : group) {
        const double usual = median(course->times);
        for (std::size_t i = 0; i < course->nights.size() && course->nights.size() >= lasting; ++i)
            offsets[course->nights[i]].push_back(course->times[i] - usual);
    }
    std::vector<std::size_t> nights;
    std::vector<double> shifts;
    for (std::size_t night = 0; night < night_count; ++night) {
        if (offsets[night].size() < fewest_peers) continue;
        nights.push_back(night);
        shifts.push_back(median(offsets[night]));
    }
    const Course& any = *group.front();
    const double deviation = settled_deviation(
        shifts, 0.003, assumed_deviation(any.device->type, is_gpu_kernel(any)), 2);
    const std::vector<Level> levels = find_levels(shifts, deviation, true);
    std::vector<double> passing(night_count);
    for (std::size_t i = 0; i < nights.size(); ++i) {
        passing[nights[i]] = shifts[i] - level_at(levels, i);
        if (std::abs(passing[nights[i]]) > odd_deviations * deviation)
            odd_nights.push_back({nights[i], any.device->label, std::exp(passing[nights[i]])});
    }
    for (Course* course : group) {
        for (std::size_t i = 0; i < course->nights.size(); ++i)
            course->times[i] -= passing[course->nights[i]];
    }
}

void settle_deviations(Group group) {
    std::ranges::stable_sort(group, {}, [](const Course* course) { return course->times.front(); });
    std::vector<double> seen;
    for (const Course* course : group)
        seen.push_back(course->times.size() > lasting ? deviation_between_neighbours(course->times)
                                                      : NAN);
    for (std::size_t i = 0; i < group.size(); ++i) {
        Course& course = *group[i];
        std::vector<double> of_peers;
        std::ranges::copy_if(peers_around(seen, i, 32), std::back_inserter(of_peers),
                             [](double value) { return !std::isnan(value); });
        const double least =
            least_deviation(course.device->type == DeviceType::gpu, std::exp(median(course.times)));
        if (of_peers.size() < fewest_peers) {
            course.deviation =
                settled_deviation(course.times, least,
                                  assumed_deviation(course.device->type, is_gpu_kernel(course)), 2);
        } else {
            // Of hundreds of courses, some look quieter than they are.
            const double usual = std::max(least, median(of_peers));
            course.deviation =
                settled_deviation(course.times, std::max(least, 0.9 * usual), usual, 4);
        }
    }
}

}  // namespace

Courses find_courses(const NightTable& table) {
    Courses courses;
    for (const auto& [id, of_case] : table.cases) {
        for (const auto& [phase, times] : of_case.times) {
            Course& course = courses.all.emplace_back(Course{&id, &phase, &of_case});
            for (std::size_t night = 0; night < times.size(); ++night) {
                if (std::isnan(times[night])) continue;
                course.nights.push_back(night);
                course.times.push_back(times[night]);
            }
            course.device = &table.devices[of_case.entries[course.nights.back()].device];
            course.tick = static_cast<double>(course.device->timer_resolution_ns) /
                          std::exp(std::ranges::min(course.times));
        }
    }
    std::map<std::pair<std::string, bool>, Group> groups;
    for (Course& course : courses.all)
        groups[{course.device->label, is_gpu_kernel(course)}].push_back(&course);
    for (const auto& [kind, group] : groups) {
        take_out_passing_shifts(group, table.nights.size(), courses.odd_nights);
        settle_deviations(group);
    }
    for (Course& course : courses.all) {
        const bool second_is_new =
            course.nights.size() > 1 &&
            (course.of_case->entries[course.nights[1]].sight == Sight::confirmed ||
             !table.changes(*course.of_case, course.nights[0], course.nights[1]).empty());
        course.levels = find_levels(course.times, course.deviation, second_is_new);
    }
    return courses;
}

}  // namespace runner
