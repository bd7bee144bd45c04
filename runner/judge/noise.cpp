#include "judge/noise.hpp"

#include "stats/summary.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace runner {
namespace {

/// What a phase's peers, or an assumption, count for beside its own runs, in degrees of freedom.
constexpr double prior_weight = 8;
/// A phase's own noise is pooled with that of so many others, which are nearest in length.
constexpr std::size_t peers_in_length = 12;
/// Of normal values: the variance of the median over that of the mean, and how much of their
/// information the median absolute deviation has.
constexpr double variance_of_a_median = 1.571;
constexpr double efficiency_of_the_mad = 0.37;

double squared(double value) {
    return value * value;
}

const Phase* timed_phase(const Record& record, const std::string& name) {
    const Phase* phase = record.status == Status::passed ? record.phase(name) : nullptr;
    return phase != nullptr && phase->median_ns >= 1 ? phase : nullptr;
}

bool is_on_gpu(const PhaseRuns& series) {
    return series.record->device.type == DeviceType::gpu &&
           series.phase->clock == PhaseClock::device;
}

bool is_gpu_kernel(const PhaseRuns& series) {
    return is_on_gpu(series) && series.phase->name == "kernel";
}

PhaseRuns phase_runs_of(const CaseHistory& history, const Phase& phase) {
    PhaseRuns series{history.now, &phase};
    std::vector<double> errors;
    std::vector<double> loads;
    double tick_ns = history.now->tick_ns(phase);
    for (std::size_t i = 0; i < history.earlier.size(); ++i) {
        const Record& record = *history.earlier[i];
        if (const Phase* before = timed_phase(record, phase.name)) {
            series.old.push_back(std::log(before->median_ns));
            series.runs.push_back(history.runs[i]);
            errors.push_back(median_error(before->samples_ns));
            loads.push_back(std::log1p(std::max(record.core_wait, 0.0)));
            if (record.device.timer_resolution_ns > 0)
                tick_ns = std::min(tick_ns, record.tick_ns(*before));
        }
    }
    for (const Record& record : history.repeats) {
        if (const Phase* repeat = timed_phase(record, phase.name))
            series.attempts.push_back(std::log(repeat->median_ns));
    }
    series.attempts.push_back(std::log(phase.median_ns));
    const double old_ns = std::exp(mean(series.old));
    series.least_deviation = std::max({median(errors), median_error(phase.samples_ns),
                                       least_deviation(is_on_gpu(series), old_ns)});
    series.tick = tick_ns / std::min(old_ns, phase.median_ns);
    series.load_change = std::log1p(std::max(history.now->core_wait, 0.0)) - median(loads);
    return series;
}

/// Phases of one device whose noise is alike, in the order of their lengths: it depends far more on
/// how long a phase takes than on what it computes.
class NoiseGroup {
public:
    explicit NoiseGroup(std::vector<PhaseRuns*> members)
        : members_{std::move(members)},
          assumed_{squared(
              assumed_deviation(members_[0]->record->device.type, is_gpu_kernel(*members_[0])))} {
        std::ranges::stable_sort(members_, {},
                                 [](const PhaseRuns* series) { return mean(series->old); });
        if (members_.size() >= fewest_peers) find_shifts();
        for (const PhaseRuns* series : members_) {
            std::vector<double> rest = series->old;
            for (std::size_t i = 0; i < rest.size(); ++i) rest[i] -= shifts_[series->runs[i]];
            seen_.push_back({sample_variance(rest), static_cast<double>(rest.size() - 1)});
        }
    }

    void settle() {
        std::vector<double> own;
        for (std::size_t i = 0; i < members_.size(); ++i) {
            PhaseRuns& series = *members_[i];
            series.own = own_variance(i);
            series.own.value = std::max(series.own.value, squared(series.least_deviation));
            own.push_back(series.own.value);
        }
        estimate_noise_of_repeats();
        if (members_.size() >= fewest_peers) judge_whole_run(median(own));
    }

private:
    static double first_change(const PhaseRuns* series) {
        return series->attempts.front() - mean(series->old);
    }

    void find_shifts() {
        std::map<std::size_t, std::vector<double>> by_run;
        for (const PhaseRuns* series : members_) {
            const double usual = mean(series->old);
            for (std::size_t i = 0; i < series->old.size() && series->old.size() > 1; ++i)
                by_run[series->runs[i]].push_back(series->old[i] - usual);
        }
        for (const auto& [run, changes] : by_run) {
            if (changes.size() < fewest_peers) continue;
            shifts_[run] = known_shifts_.emplace_back(median(changes));
        }
    }

    [[nodiscard]] Variance own_variance(std::size_t position) const {
        Variance of_peers{0, 0};
        for (const Variance& peer : peers_around(seen_, position, peers_in_length + 1)) {
            if (&peer != &seen_[position]) of_peers = of_peers.pooled_with(peer);
        }
        of_peers.freedom = std::min(of_peers.freedom, prior_weight);
        const Variance seen = seen_[position].pooled_with(of_peers);
        if (seen.freedom >= prior_weight || members_.size() < fewest_peers)
            return seen.freedom > 0 ? seen : Variance{assumed_, prior_weight};

        // Changes scatter about their own median, so a slowdown of every case is not taken for
        // noise.
        constexpr double most_freedom = 20;
        const std::size_t nearby = std::clamp<std::size_t>(members_.size() / 8, 32, 128);
        std::vector<double> changes;
        std::ranges::transform(peers_around(members_, position, nearby),
                               std::back_inserter(changes), first_change);
        return seen.pooled_with(
            {squared(robust_deviation(changes)) / 2,
             std::min(efficiency_of_the_mad * static_cast<double>(changes.size()), most_freedom)});
    }

    /// The first attempts were picked for being slow, so only later ones show how repeats differ.
    void estimate_noise_of_repeats() {
        Variance share{0, 0};
        for (const PhaseRuns* series : members_) {
            const auto repeats = std::span{series->attempts}.subspan(1);
            if (repeats.size() < 2) continue;
            share = share.pooled_with({std::min(sample_variance(repeats) / series->own.value, 2.0),
                                       static_cast<double>(repeats.size() - 1)});
        }
        for (PhaseRuns* series : members_) series->within_a_run = std::min(share.value, 1.0);
    }

    void judge_whole_run(double usual_own) {
        std::vector<double> changes;
        std::ranges::transform(members_, std::back_inserter(changes), first_change);
        const double change = median(changes);
        const auto runs = static_cast<double>(std::max<std::size_t>(known_shifts_.size(), 1));
        const Variance seen{sample_variance(known_shifts_), runs - 1};
        // A median of noisy phases moves even if the runs do not.
        const double by_chance =
            2 * variance_of_a_median * usual_own / static_cast<double>(members_.size());
        const Variance shared = runs > 1
                                    ? Variance{std::max(seen.value - by_chance, 0.0), seen.freedom}
                                    : Variance{assumed_, prior_weight};
        constexpr double least_assumed = 0.025;
        const Variance doubtful =
            seen.pooled_with({std::max(assumed_, squared(least_assumed)), runs > 1 ? 2.0 : 4.0});
        const double p = doubtful.times(1 + 1 / runs).p_of(change);
        for (PhaseRuns* series : members_) {
            series->of_whole_runs = shared;
            series->whole_change = change;
            series->whole_change_p = p;
        }
    }

    std::vector<PhaseRuns*> members_;
    double assumed_;
    std::map<std::size_t, double> shifts_;  ///< By run.
    std::vector<double> known_shifts_;
    std::vector<Variance> seen_;  ///< In each member's earlier runs, less those shifts.
};

}  // namespace

double least_deviation(bool on_gpu, double time_ns) {
    // On the host, a short phase depends on which core wakes up and whose cache holds the data.
    const double jitter_ns = on_gpu ? 250 : 5000;
    return std::max(on_gpu ? 0.003 : 0.005, jitter_ns / time_ns);
}

double assumed_deviation(DeviceType device, bool is_gpu_kernel) {
    if (is_gpu_kernel) return 0.0125;
    return device == DeviceType::cpu ? 0.06 : 0.04;
}

std::vector<PhaseRuns> gather_phase_runs(const std::vector<CaseHistory>& cases) {
    std::vector<PhaseRuns> all;
    for (const CaseHistory& history : cases) {
        for (const Phase& phase : history.now->phases) {
            if (timed_phase(*history.now, phase.name) == nullptr) continue;
            PhaseRuns series = phase_runs_of(history, phase);
            if (!series.old.empty()) all.push_back(std::move(series));
        }
    }
    std::map<std::pair<std::string, bool>, std::vector<PhaseRuns*>> groups;
    for (PhaseRuns& series : all)
        groups[{series.record->device.label, is_gpu_kernel(series)}].push_back(&series);
    for (auto& [kind, members] : groups) NoiseGroup{std::move(members)}.settle();
    return all;
}

}  // namespace runner
