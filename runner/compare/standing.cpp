#include "compare/standing.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

namespace runner {
namespace {

class HistoryJudge {
public:
    HistoryJudge(const NightTable& table, Standing& standing, double threshold)
        : table_{&table}, standing_{&standing}, threshold_{threshold} {
        for (const Acceptance& acceptance : standing.acceptances) {
            auto after = std::ranges::find(table.nights, acceptance.run, &Night::name);
            after = after != table.nights.end() && after->started == acceptance.started
                        ? after + 1
                        : std::ranges::upper_bound(table.nights, acceptance.started, {},
                                                   &Night::started);
            for (const auto& [id, levels] : acceptance.levels_ns) {
                statuses_[id] = {static_cast<std::size_t>(after - table.nights.begin()), &levels};
                if (!levels.empty()) accepted_[id] = statuses_[id];
            }
        }
    }

    /// Returns whether its latest result is a pass.
    bool judge_status(const std::string& id, const CaseNights& of_case) {
        std::optional<Trouble> trouble;
        bool has_passed = false;
        bool passes = false;
        const Accepted accepted = statuses_[id];
        for (std::size_t night = 0; night <= table_->nights.size(); ++night) {
            if (accepted.levels != nullptr && night == accepted.nights) {
                has_passed = !accepted.levels->empty();
                if (!has_passed) trouble.reset();
            }
            if (night == table_->nights.size()) break;
            const Sight sight = of_case.entries[night].sight;
            if (sight == Sight::not_run || (sight == Sight::unseen && !looked_for(id, night)))
                continue;
            passes = sight == Sight::passed || sight == Sight::confirmed;
            has_passed = has_passed || passes;
            if (passes || !has_passed || sight == Sight::excused) {
                trouble.reset();
                continue;
            }
            const char* state = sight == Sight::skipped ? "skipped" : "failing";
            trouble = {id, sight == Sight::unseen ? "gone" : state, "", 1,
                       trouble ? trouble->since : night};
        }
        if (trouble) standing_->troubles.push_back(*trouble);
        standing_->latest_ns[id];
        return passes;
    }

    void judge_times(const Course& course, bool passes) {
        const double limit = std::max(threshold_, 1.5 * course.tick);
        list_steps(course, limit);
        const double accepted = accepted_level(course, limit);
        const double reach = odd_deviations * course.deviation;
        const double level = course.levels.back().value;
        const std::size_t last = course.nights.back();
        // With whatever its night had in passing.
        const double latest = course.of_case->times.at(*course.phase)[last];
        const bool newly_slower = latest - level > std::max(limit, reach);
        const bool confirmed = course.of_case->entries[last].sight == Sight::confirmed;
        pick_accepted_nights(course, accepted, std::max(limit / 2, reach));
        if (!passes) return;

        const bool mended = course.times.back() - accepted <=
                            std::min((level - accepted) / 2, std::max(limit, reach));
        const bool stands_slower = level - accepted >= limit && !mended;
        const bool has_left_level =
            newly_slower || (level - accepted >= limit && level - latest > reach);
        standing_->latest_ns[*course.id][*course.phase] =
            std::round(std::exp(has_left_level ? latest : level));
        if (stands_slower) {
            auto since = course.levels.end() - 1;
            while (since != course.levels.begin() && (since - 1)->value - accepted >= limit)
                --since;
            standing_->troubles.push_back({*course.id, "slower", *course.phase,
                                           std::exp(level - accepted),
                                           course.nights[since->first]});
        } else if (newly_slower && latest - accepted > std::max(limit, reach)) {
            std::size_t since = course.nights.size() - 1;
            const std::vector<float>& raw = course.of_case->times.at(*course.phase);
            while (since > 0 && raw[course.nights[since - 1]] - level > std::max(limit, reach))
                --since;
            const Trouble trouble{*course.id, "slower", *course.phase, std::exp(latest - accepted),
                                  course.nights[since]};
            // A night that is off as a whole is named as that.
            if (confirmed || course.times.back() - level > reach)
                (confirmed ? standing_->troubles : standing_->unconfirmed).push_back(trouble);
        }
    }

private:
    struct Accepted {
        std::size_t nights = 0;  ///< How many there were by then.
        const std::map<std::string, double>* levels = nullptr;
    };

    [[nodiscard]] bool looked_for(const std::string& id, std::size_t night) const {
        const Night& which = table_->nights[night];
        return which.whole && passes_filters(id, which.filters, which.excludes);
    }

    void list_steps(const Course& course, double limit) {
        double listed = course.levels.front().value;
        std::size_t listed_night = course.nights.front();
        for (std::size_t i = 1; i < course.levels.size(); ++i) {
            const auto [first, value] = course.levels[i];
            if (std::abs(value - listed) < limit) continue;
            const double own = value - course.levels[i - 1].value;
            const bool creep = std::abs(own) < limit;
            const std::size_t night = course.nights[first];
            standing_->steps.push_back(
                {*course.id, *course.phase, course.device->label, night,
                 std::exp(creep ? value - listed : own), creep,
                 night < accepted_[*course.id].nights,
                 table_->changes(*course.of_case, creep ? listed_night : course.nights[first - 1],
                                 night)});
            listed = value;
            listed_night = night;
        }
    }

    double accepted_level(const Course& course, double limit) {
        const Accepted given = accepted_[*course.id];
        const bool has_level = given.levels != nullptr && given.levels->contains(*course.phase);
        const auto later = static_cast<std::size_t>(
            std::ranges::lower_bound(course.nights, given.nights) - course.nights.begin());
        std::optional<double> accepted;
        if (has_level) accepted = std::log(std::max(given.levels->at(*course.phase), 1.0));
        for (std::size_t i = 0; i < course.levels.size(); ++i) {
            const auto [first, value] = course.levels[i];
            const std::size_t end =
                i + 1 < course.levels.size() ? course.levels[i + 1].first : course.nights.size();
            // A level that was accepted after one night is known better once it has lasted.
            const bool is_that_level =
                has_level && first < later && end >= later &&
                std::abs(value - *accepted) <= odd_deviations * course.deviation;
            const bool lasts_after = !has_level || end >= std::max(first, later) + lasting;
            if (!accepted || is_that_level || (lasts_after && value <= *accepted - limit))
                accepted = value;
        }
        return accepted.value_or(0);
    }

    void pick_accepted_nights(const Course& course, double accepted, double reach) {
        constexpr std::size_t most = 10;
        std::vector<std::size_t>& nights = standing_->accepted_nights[*course.id][*course.phase];
        const std::vector<float>& raw = course.of_case->times.at(*course.phase);
        auto level = course.levels.rbegin();
        for (std::size_t i = course.nights.size(); i-- > 0 && nights.size() < most;) {
            while (level->first > i) ++level;
            const double time = raw[course.nights[i]];
            // A creep must not become its own baseline.
            const bool of_other_level = std::abs(level->value - accepted) > threshold_ / 2 &&
                                        std::abs(time - level->value) <= reach;
            const bool was_red =
                course.of_case->entries[course.nights[i]].sight == Sight::confirmed &&
                time - accepted >= threshold_;
            if (!of_other_level && !was_red && std::abs(time - accepted) <= reach)
                nights.push_back(course.nights[i]);
        }
        if (nights.empty())
            nights.push_back(std::ranges::min(course.nights, {}, [&](std::size_t night) {
                return std::abs(raw[night] - accepted);
            }));
    }

    const NightTable* table_;
    Standing* standing_;
    double threshold_;
    /// By id: the last acceptance, and the last that found the case passing.
    std::map<std::string, Accepted> statuses_;
    std::map<std::string, Accepted> accepted_;
};

}  // namespace

Standing judge_history(const NightTable& table, std::vector<Acceptance> acceptances,
                       double threshold_percent) {
    Standing standing;
    standing.nights = table.nights;
    standing.cases = table.cases.size();
    standing.acceptances = std::move(acceptances);
    HistoryJudge judge{table, standing, std::log1p(threshold_percent / 100)};
    std::set<const CaseNights*> passing;
    for (const auto& [id, of_case] : table.cases) {
        if (judge.judge_status(id, of_case)) passing.insert(&of_case);
    }
    const Courses courses = find_courses(table);
    const std::string* counted = nullptr;
    for (const Course& course : courses.all) {
        judge.judge_times(course, passing.contains(course.of_case));
        if (std::exchange(counted, course.id) != course.id)
            ++standing.cases_on[course.device->label];
    }
    standing.odd_nights = courses.odd_nights;
    std::erase_if(standing.odd_nights, [&](const OddNight& odd) {
        return std::max(odd.ratio, 1 / odd.ratio) < 1 + threshold_percent / 100;
    });
    std::ranges::stable_sort(standing.odd_nights, {}, &OddNight::night);
    std::ranges::stable_sort(standing.steps, {}, &LastingStep::night);
    return standing;
}

Standing read_history(const fs::path& folder, double threshold_percent, const Warn& warn,
                      const fs::path& left_out) {
    std::vector<DatedFolder> runs = nights_in(folder, warn);
    std::erase_if(runs, [&](const DatedFolder& run) { return run.folder == left_out; });
    return judge_history(read_nights(runs, warn), read_acceptances(folder), threshold_percent);
}

std::vector<Run> accepted_runs(const Standing& standing, const Warn& warn) {
    std::set<std::size_t> wanted;
    for (const auto& [id, phases] : standing.accepted_nights) {
        for (const auto& [phase, nights] : phases) wanted.insert(nights.begin(), nights.end());
    }
    std::vector<Run> runs;
    for (const std::size_t night : wanted) {
        Run& run = runs.emplace_back(read_run(standing.nights[night].folder, warn));
        run.earlier_passes.clear();
        for (Record& record : run.records) {
            const auto phases = standing.accepted_nights.find(record.id);
            std::erase_if(record.phases, [&](const Phase& phase) {
                return phases == standing.accepted_nights.end() ||
                       !phases->second.contains(phase.name) ||
                       std::ranges::count(phases->second.at(phase.name), night) == 0;
            });
        }
        std::erase_if(run.records, [](const Record& record) { return record.phases.empty(); });
        run.records.shrink_to_fit();
    }
    return runs;
}

}  // namespace runner
