#include "experiments/tune.hpp"

#include "config/conditions.hpp"
#include "experiments/single.hpp"
#include "experiments/trials.hpp"
#include "experiments/tune_summary.hpp"
#include "experiments/versus.hpp"
#include "search/search.hpp"
#include "text/text.hpp"

namespace runner {
namespace {

/// A guided search looks at all of its candidates for each proposal.
constexpr std::size_t most_candidates = 50'000;
constexpr std::size_t most_finalists = 5;
constexpr double final_effort = 0.3;

class Tuner {
public:
    Tuner(Workers& workers, const Case& which)
        : workers_{&workers}, which_{&which}, spec_{which.job->tune.get()} {
        gather_space();
    }

    void search(const std::vector<Trial>& earlier,
                const std::function<void(const Trial&, const SearchProgress&)>& store) {
        std::map<std::string, const Trial*> known;
        for (const Trial& trial : earlier) known[key_of(trial)] = &trial;
        Search search{space_, spec_->trials, which_->settings().count("seed"), default_position()};
        TrialRunner runner{*workers_, *which_};
        std::deque<TunedValues> waiting;
        SearchProgress progress{
            .planned = std::min<std::uint64_t>(spec_->trials, space_.configurations.size())};
        std::optional<std::size_t> best;
        for (double spent_s = 0; spec_->seconds == 0 || spent_s < spec_->seconds;) {
            propose_ahead(search, runner, known, waiting);
            if (waiting.empty() || !workers_->cause_of_death(*which_->device).empty()) break;
            const auto found = known.find(key_of(waiting.front()));
            const Trial& trial = trials_.emplace_back(
                found != known.end() ? *found->second : runner.measure(waiting.front()));
            waiting.pop_front();
            runner.learn(trial);
            const bool passed = trial.status == Status::passed;
            search.report(passed ? std::optional{trial.median_ns} : std::nullopt);
            spent_s += trial.duration_s;
            progress.tried = trials_.size();
            progress.improved = passed && (!best || trial.median_ns < trials_[*best].median_ns);
            if (progress.improved) best = trials_.size() - 1;
            progress.best = best ? &trials_[*best] : nullptr;
            if (found == known.end()) store(trial, progress);
        }
    }

    Tuned conclude() {
        const bool dead = !workers_->cause_of_death(*which_->device).empty();
        for (std::vector<const Trial*> ranked = ranked_trials(trials_); !dead && !ranked.empty();
             ranked = ranked_trials(trials_)) {
            const Trial* winner = hold_final(ranked);
            if (winner == nullptr) continue;
            const double gain = gain_of(*winner);
            const Case plain = with_values(*which_, *winner);
            const Record fresh = measure_single(*workers_, plain);
            if (fresh.status != Status::passed) {
                disqualify(*winner, fresh);
                continue;
            }
            Tuned tuned{as_tuned(fresh), plain};
            TuneSummary& summary = tuned.record.tune.emplace(summary_of(trials_, winner, tied_));
            summary.gain = gain;
            summary.job = best_job(plain, *winner);
            return with_space(std::move(tuned));
        }
        if (dead) return {measure_single(*workers_, *which_), *which_};
        const auto [typical, alike] = commonest_failure(trials_);
        Tuned tuned{blank_record(*which_), with_values(*which_, *typical)};
        Record& record = tuned.record;
        record.status = typical->status;
        record.reason = fmt::format("no trial passed; {} of {} ended as {} did: {}", alike,
                                    trials_.size(), typical->text(), typical->reason);
        record.hold_against_expectations();
        record.host = host_name();
        record.tune = summary_of(trials_, nullptr, {});
        return with_space(std::move(tuned));
    }

private:
    static std::string key_of(const TunedValues& values) {
        std::string key = values.text();
        for (const auto& [name, value] : values.settings) key += "\n" + to_text(value);
        return key;
    }

    void propose_ahead(Search& search, TrialRunner& runner,
                       const std::map<std::string, const Trial*>& known,
                       std::deque<TunedValues>& waiting) const {
        while (waiting.size() <= runner.lookahead()) {
            const std::optional<std::size_t> next = search.propose();
            if (!next) return;
            const TunedValues& values =
                waiting.emplace_back(values_of(space_.configurations[*next]));
            if (!known.contains(key_of(values))) runner.announce(values);
        }
    }

    void gather_space() {
        for (const TunedAxis& axis : spec_->axes)
            std::ranges::transform(axis.values, std::back_inserter(space_.axes.emplace_back()),
                                   as_number);
        const std::size_t most = std::max<std::uint64_t>(most_candidates, spec_->trials);
        std::mt19937_64 random{which_->settings().count("seed")};
        std::vector<Configuration>& kept = space_.configurations;
        const Enumerated count =
            for_each_configuration(*which_, [&](const Configuration& configuration) {
                // A reservoir, so that each has the same chance.
                const std::uint64_t slot = ++valid_ <= most ? kept.size() : random() % valid_;
                if (valid_ <= most) kept.emplace_back();
                if (slot < most) kept[slot] = configuration;
                return true;
            });
        sampled_ = count.combinations > most_combinations;
        if (!sampled_) return;
        valid_ = static_cast<std::uint64_t>(std::min(
            count.combinations * static_cast<double>(valid_) / static_cast<double>(count.visited),
            0x1p62));
        std::ranges::sort(kept);
        kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
    }

    [[nodiscard]] TunedValues values_of(const Configuration& configuration) const {
        TunedValues values;
        for (std::size_t i = 0; i < configuration.size(); ++i) {
            const TunedAxis& axis = spec_->axes[i];
            (axis.setting == nullptr ? values.params : values.settings)[axis.name] =
                axis.values[configuration[i]];
        }
        return values;
    }

    [[nodiscard]] std::optional<std::size_t> default_position() const {
        Configuration usual;
        for (const TunedAxis& axis : spec_->axes) {
            const Value value = axis.fallback.value_or(
                axis.setting != nullptr ? default_of(*axis.setting)
                                        : which_->job->plugin->parameter(axis.name)->fallback);
            usual.push_back(static_cast<std::uint32_t>(std::ranges::find(axis.values, value) -
                                                       axis.values.begin()));
        }
        const auto found = std::ranges::find(space_.configurations, usual);
        return found == space_.configurations.end()
                   ? std::nullopt
                   : std::optional<std::size_t>{found - space_.configurations.begin()};
    }

    std::vector<Record> take_turns(const std::vector<TunedValues>& sides) {
        std::vector<Case> cases;
        cases.reserve(sides.size());
        std::vector<const Case*> pointers;
        pointers.reserve(sides.size());
        for (const TunedValues& values : sides)
            pointers.push_back(&cases.emplace_back(trial_of(*which_, values)));
        return measure_versus(*workers_, pointers, default_versus_threshold_percent, final_effort);
    }

    static Ratio ratio_in(const Record& record) {
        return record.versus && record.versus->phases.contains(record.main_phase()->name)
                   ? record.versus->phases.at(record.main_phase()->name)
                   : Ratio{};
    }

    void disqualify(const Trial& trial, const Record& record) {
        Trial& own = trials_[static_cast<std::size_t>(&trial - trials_.data())];
        own.status = record.status;
        own.reason = "it passed as a trial, but then: " + record.reason;
    }

    /// The best of many short measurements is a lucky one. Null if a finalist has failed.
    const Trial* hold_final(std::vector<const Trial*> ranked) {
        const double within_reach =
            ranked.front()->median_ns * (which_->device->shares_host_memory ? 1.5 : 1.05);
        ranked.resize(std::min(ranked.size(), most_finalists));
        std::erase_if(ranked, [&](const Trial* trial) { return trial->median_ns > within_reach; });
        tied_.clear();
        if (ranked.size() == 1) return ranked.front();
        std::vector<TunedValues> sides;
        sides.reserve(ranked.size());
        for (const Trial* trial : ranked) sides.push_back(static_cast<const TunedValues&>(*trial));
        const std::vector<Record> records = take_turns(sides);
        std::vector<Ratio> ratios;
        for (std::size_t i = 0; i < records.size(); ++i) {
            if (records[i].status == Status::passed) ratios.push_back(ratio_in(records[i]));
            if (records[i].status != Status::passed) disqualify(*ranked[i], records[i]);
        }
        if (ratios.size() < records.size()) return nullptr;
        const auto best = std::ranges::min_element(ratios, {}, &Ratio::ratio);
        const Trial* winner = ranked[static_cast<std::size_t>(best - ratios.begin())];
        for (std::size_t i = 0; i < ranked.size(); ++i) {
            const double doubt = std::hypot(std::log(best->high / best->ratio),
                                            std::log(ratios[i].high / ratios[i].ratio));
            if (ranked[i] != winner && std::log(ratios[i].ratio / best->ratio) <=
                                           std::max(doubt, default_versus_threshold_percent / 100))
                tied_.push_back(ranked[i]);
        }
        return winner;
    }

    double gain_of(const Trial& winner) {
        if (default_position()) {
            // It was the first trial.
            if (&winner == trials_.data()) return 1;
            if (trials_.front().status != Status::passed) return 0;
        }
        const TunedValues untuned = untuned_values(*which_->job);
        // A default that the conditions rule out may do anything.
        if (which_->job->plugin->description && !meets(spec_->where, with_values(*which_, untuned)))
            return 0;
        const Record usual = take_turns({static_cast<const TunedValues&>(winner), untuned}).back();
        return usual.versus ? ratio_in(usual).ratio : 0;
    }

    /// With the tuned case's id and settings.
    [[nodiscard]] Record as_tuned(Record record) const {
        const Record blank = blank_record(*which_);
        record.settings = blank.settings;
        record.tuning = blank.tuning;
        record.build = blank.build;
        return record;
    }

    [[nodiscard]] Tuned with_space(Tuned tuned) const {
        Record& record = tuned.record;
        record.experiment = Experiment::tune;
        record.started = trials_.front().started;
        for (const Trial& trial : trials_) record.duration_s += trial.duration_s;
        record.tune.value().space = valid_;
        record.tune.value().sampled = sampled_;
        return tuned;
    }

    Workers* workers_;
    const Case* which_;
    const TuneSpec* spec_;
    Space space_;
    std::uint64_t valid_ = 0;
    bool sampled_ = false;
    std::vector<Trial> trials_;
    std::vector<const Trial*> tied_;
};

}  // namespace

Tuned tune_case(Workers& workers, const Case& which, const std::vector<Trial>& earlier,
                const std::function<void(const Trial&, const SearchProgress&)>& store) {
    Tuner tuner{workers, which};
    tuner.search(earlier, store);
    return tuner.conclude();
}

}  // namespace runner
