#include "experiments/tune_final.hpp"

#include "experiments/trials.hpp"
#include "experiments/versus.hpp"
#include "model/judgement.hpp"

#include <algorithm>

namespace runner {
namespace {

constexpr std::size_t most_finalists = 5;
/// A trial that is slower than the best by more than this has not just had bad luck.
constexpr double luck_on_a_gpu = 1.05;
constexpr double luck_on_a_cpu = 1.5;
/// Of the time that `versus` would take.
constexpr double effort = 0.3;
constexpr double tie_percent = Criteria{}.versus_threshold_percent;

struct Side {
    const Trial* trial;
    Ratio ratio;  ///< Over the first side.

    [[nodiscard]] double time() const { return ratio.ratio; }
    [[nodiscard]] double half_width() const { return std::log(ratio.high / ratio.ratio); }
};

/// With more room than their intervals have, since many pairs are looked at.
bool is_slower(const Side& side, const Side& other) {
    constexpr double room = 1.5;
    return std::log(side.time() / other.time()) >
           std::max(room * std::hypot(side.half_width(), other.half_width()), tie_percent / 100);
}

/// Those that pass; none if the first does not. Past the first `needed`, only as many take part as
/// there is time to set up.
std::vector<Side> take_turns(std::vector<const Trial*> trials, std::size_t needed,
                             const FinalRequest& request, Workers& workers) {
    // A final has two parts, and half of each is for the turns themselves.
    const double seconds = request.seconds / 4;
    double set_up_s = 0;
    std::vector<Case> cases;
    for (const Trial* trial : trials) {
        set_up_s += trial->duration_s;
        if (cases.size() >= needed && set_up_s > seconds) break;
        cases.push_back(trial_of(*request.tuned, *trial));
    }
    if (cases.size() == 1) return {{trials.front(), {}}};
    Cases pointers;
    for (const Case& each : cases) pointers.push_back(&each);
    const std::vector<Measured> measured =
        VersusExperiment{tie_percent, effort, seconds}.run(pointers, workers);
    std::vector<Side> sides;
    for (std::size_t i = 0; i < measured.size(); ++i) {
        const Record& record = measured[i].record;
        if (record.status != Status::passed) {
            request.disqualify(*trials[i], record);
        } else if (i == 0) {
            sides.push_back({trials[i], {}});
        } else if (record.versus && record.versus->phases.contains(record.main_phase()->name)) {
            sides.push_back({trials[i], record.versus->phases.at(record.main_phase()->name)});
        }
    }
    return measured.front().record.status == Status::passed ? sides : std::vector<Side>{};
}

std::vector<const Trial*> close_to_the_best(const FinalRequest& request) {
    std::vector<const Trial*> close = request.ranked;
    const double luck = request.tuned->device->shares_host_memory ? luck_on_a_cpu : luck_on_a_gpu;
    const double slowest_ns = luck * close.front()->median_ns;
    close.resize(std::min(close.size(), most_finalists));
    std::erase_if(close, [&](const Trial* trial) { return trial->median_ns > slowest_ns; });
    return close;
}

bool differs(const Trial& one, const Trial& other, const TunedAxis& axis) {
    const auto values = axis.setting == nullptr ? &TunedValues::params : &TunedValues::settings;
    return (one.*values).contains(axis.name) && (other.*values).contains(axis.name) &&
           (one.*values).at(axis.name) != (other.*values).at(axis.name);
}

/// The leader, the default, and for each axis the best trial with another value there.
std::vector<const Trial*> with_rivals(const Trial* leader, const FinalRequest& request) {
    std::vector<const Trial*> all{leader};
    const auto add = [&](const Trial* trial) {
        if (trial != nullptr && trial->status == Status::passed &&
            std::ranges::count(all, trial) == 0)
            all.push_back(trial);
    };
    add(request.untuned);
    for (const TunedAxis& axis : request.tuned->job->tune->axes) {
        const auto other = std::ranges::find_if(request.ranked, [&](const Trial* trial) {
            return trial->status == Status::passed && differs(*trial, *leader, axis);
        });
        if (other != request.ranked.end()) add(*other);
    }
    return all;
}

std::map<std::string, double> effects_on(const Side& winner, std::vector<Side> sides,
                                         const TuneSpec& tune) {
    std::ranges::sort(sides, {}, &Side::time);
    std::map<std::string, double> effects;
    for (const TunedAxis& axis : tune.axes) {
        const auto other = std::ranges::find_if(
            sides, [&](const Side& side) { return differs(*side.trial, *winner.trial, axis); });
        if (other == sides.end()) continue;
        effects[axis.name] =
            is_slower(*other, winner) ? std::round(1000 * other->time() / winner.time()) / 1000 : 1;
    }
    return effects;
}

}  // namespace

std::optional<Final> hold_final(const FinalRequest& request, Workers& workers) {
    const std::vector<Side> close = take_turns(close_to_the_best(request), 1, request, workers);
    if (close.empty()) return std::nullopt;
    const Side leader = std::ranges::min(close, {}, &Side::time);

    const bool needs_default = request.untuned != nullptr && request.untuned != leader.trial;
    const std::vector<Side> sides =
        take_turns(with_rivals(leader.trial, request), needs_default ? 2 : 1, request, workers);
    if (sides.empty()) return std::nullopt;
    // The default need only be faster, and any other must be clearly so.
    Side winner = sides.front();
    for (const Side& side : sides) {
        if (side.trial == request.untuned ? side.time() < winner.time() : is_slower(winner, side))
            winner = side;
    }

    Final final{.winner = winner.trial,
                .effects = effects_on(winner, sides, *request.tuned->job->tune)};
    if (const auto usual = std::ranges::find(sides, request.untuned, &Side::trial);
        usual != sides.end())
        final.gain = usual->time() / winner.time();
    for (const Side& side : close) {
        if (side.trial != winner.trial && !is_slower(side, leader) &&
            !is_slower(sides.front(), winner))
            final.tied.push_back(side.trial);
    }
    return final;
}

}  // namespace runner
