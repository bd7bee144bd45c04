#include "experiments/versus.hpp"

#include "experiments/differential.hpp"
#include "experiments/single.hpp"
#include "experiments/turns.hpp"
#include "stats/summary.hpp"

#include <algorithm>
#include <numeric>

namespace runner {
namespace {

/// From the most exact to the one that needs least.
enum class Way : std::uint8_t {
    one_process,
    process_pairs,
    blocks,  ///< One side is open at a time.
};

constexpr std::uint64_t fewest_rounds = 5;
constexpr std::uint64_t first_look = 16;
constexpr std::uint64_t most_rounds = 2000;
constexpr std::uint64_t fewest_pairs = 4;
constexpr std::uint64_t most_pairs = 60;
constexpr double pair_s = 0.4;

/// The seconds of turns for two sides.
constexpr double budget_on_a_gpu_s = 1.5;
constexpr double budget_on_a_cpu_s = 8;
constexpr double budget_in_processes_s = 25;

/// Of the threshold. The clock's tick is added to an interval only once the sides are closed.
constexpr double room_for_a_tick = 0.25;

/// Phases other than the main one depend on where a side's host arrays lie. Sides that share a
/// process keep theirs for all rounds. These are logarithms, but for the last.
constexpr double array_luck_on_a_cpu = 0.7;
constexpr double array_luck_on_a_gpu = 0.25;
constexpr double array_luck_in_processes = 0.05;
constexpr double transfer_jitter_ns = 2000;

/// The medians of a side's record are of the samples of all its processes.
void add_samples(Record& all, const Record& more) {
    const auto append = [](std::vector<double>& to, const std::vector<double>& from) {
        to.insert(to.end(), from.begin(), from.end());
    };
    for (Phase& phase : all.phases) {
        const Phase* same = more.phase(phase.name);
        if (same == nullptr) continue;
        for (const auto samples :
             {&Phase::samples_ns, &Phase::command_sums_ns, &Phase::walls_ns, &Phase::lead_ins_ns})
            append(phase.*samples, same->*samples);
        summarise(phase);
    }
    for (auto& [name, kernel] : all.kernels) {
        if (more.kernels.contains(name)) append(kernel.times_ns, more.kernels.at(name).times_ns);
        kernel.median_ns = median(kernel.times_ns);
    }
    all.iterations += more.iterations;
    all.duration_s += more.duration_s;
}

class VersusRun {
public:
    VersusRun(const VersusExperiment& asked, const Cases& sides, Workers& workers)
        : asked_{&asked},
          workers_{&workers},
          cases_{sides},
          threshold_{std::log1p(asked.threshold_percent / 100)},
          records_(sides.size()),
          left_(sides.size()) {
        std::iota(left_.begin(), left_.end(), 0);
        std::uint64_t bytes = 0;
        for (const Case* side : sides) {
            bytes += std::min(side->device_bytes, device().memory_bytes);
            if (side->job->workload->identity() != first().job->workload->identity() ||
                side->device != first().device || !workers.options().wrap.empty())
                way_ = Way::process_pairs;
        }
        fits_unshared_ = bytes <= device().memory_bytes / 10 * 9;
        if (way_ == Way::process_pairs && !fits_unshared_) way_ = Way::blocks;
    }

    std::vector<Record> run() {
        const auto lives = [this](std::size_t side) {
            return !workers_->cause_of_death(*cases_[side]->device);
        };
        while (left_.size() > 1 && left_.front() == 0 && std::ranges::all_of(left_, lives)) {
            units_.assign(cases_.size(), {});
            rounds_ = pairs_ = 0;
            settled_ = false;
            if (way_ == Way::one_process ? in_one_process() : in_processes()) return finished();
        }
        for (const std::size_t side : left_) {
            if (!measured_alone_)
                records_[side] = SingleExperiment{}.measure(*cases_[side], *workers_);
            if (records_[side].status != Status::passed) continue;
            records_[side].warn(side == 0 ? "not compared: no other side passed"
                                          : "not compared: the first side did not pass");
        }
        return std::move(records_);
    }

private:
    [[nodiscard]] const Case& first() const { return *cases_.front(); }
    [[nodiscard]] const Device& device() const { return *first().device; }

    [[nodiscard]] double budget_s(double for_two) const {
        return std::min({asked_->effort * for_two * static_cast<double>(left_.size()) / 2,
                         first().settings().seconds("timeout") / 2, asked_->most_seconds});
    }

    [[nodiscard]] bool is_settled(const std::string& phase) const {
        return std::ranges::all_of(std::span{left_}.subspan(1), [&](std::size_t side) {
            return !units_[side].contains(phase) ||
                   PairedRatio{units_[side].at(phase), 0}.is_settled(threshold_);
        });
    }

    /// Buffers that a plugin makes by itself, or that differ between the sides, have luck of their
    /// own.
    [[nodiscard]] bool shares_enough(const Case& test_case, const RemoteCase& open) const {
        const std::uint64_t unshared =
            test_case.device_bytes - std::min(test_case.device_bytes, open.shared_bytes());
        if (unshared <= std::max<std::uint64_t>(test_case.device_bytes / 10, 1U << 20U))
            return true;
        return !device().shares_host_memory && fits_unshared_;
    }

    bool in_one_process() {
        Turns turns;
        Worker& worker = workers_->worker_for(first());
        for (std::size_t i = 0; i < left_.size(); ++i) {
            const Case& test_case = *cases_[left_[i]];
            if (!turns.add(worker, test_case, workers_->options())) return run_each_alone(turns);
            if (i == 0 || shares_enough(test_case, turns.side(i))) continue;
            workers_->discard_worker();
            way_ = fits_unshared_ ? Way::process_pairs : Way::blocks;
            return false;
        }
        if (!take_rounds(turns) || !turns.close()) return run_each_alone(turns);
        rounds_ = turns.rounds();
        for (std::size_t i = 0; i < left_.size(); ++i) records_[left_[i]] = turns.side(i).record();
        workers_->note_ending(first(), Status::passed, true);
        return true;
    }

    /// False if a side has failed.
    bool take_rounds(Turns& turns) {
        const double budget =
            budget_s(device().shares_host_memory ? budget_on_a_cpu_s : budget_on_a_gpu_s);
        const std::uint64_t fewest =
            std::max(fewest_rounds, first().settings().count("iterations"));
        std::uint64_t look = std::max(fewest, first_look);

        for (const auto start = Clock::now(); turns.round(random_);) {
            const bool is_last = turns.rounds() >= fewest &&
                                 (seconds_since(start) >= budget || turns.rounds() >= most_rounds);
            if (!is_last && turns.rounds() < look) continue;
            for (std::size_t i = 1; i < left_.size(); ++i) units_[left_[i]] = turns.log_ratios(i);
            settled_ = is_settled(main_phase_of(turns.side(0).phases())->name);
            if (settled_ || is_last) return true;
            look = next_look(look);
        }
        return false;
    }

    /// Any side may have done the damage, so each runs alone.
    bool run_each_alone(const Turns& turns) {
        const Record met = turns.side(turns.failed_side()).record();
        workers_->discard_worker();
        measured_alone_ = true;
        const std::size_t dropped = std::erase_if(left_, [&](std::size_t side) {
            records_[side] = SingleExperiment{}.measure(*cases_[side], *workers_);
            return records_[side].status != Status::passed;
        });
        if (dropped > 0) return false;
        way_ = met.status == Status::skipped || !fits_unshared_ ? Way::blocks : Way::process_pairs;
        if (is_failure(met.status)) {
            remark_ =
                fmt::format("the sides had a process each, since in a shared one {} ended as {}",
                            met.id, met.status_text());
        }
        return false;
    }

    bool in_processes() {
        workers_->retire_worker();
        const auto start = Clock::now();
        const double budget = budget_s(budget_in_processes_s);
        for (std::uint64_t look = fewest_pairs; !settled_;) {
            if (!(way_ == Way::blocks ? take_blocks() : take_pair())) return false;
            ++pairs_;
            if (pairs_ >= fewest_pairs && (seconds_since(start) >= budget || pairs_ >= most_pairs))
                break;
            if (pairs_ < look) continue;
            look = next_look(look);
            settled_ = is_settled(records_[0].main_phase()->name);
        }
        return true;
    }

    /// These sides in turns, each in a fresh process. Returns their own records, or none after a
    /// failure.
    std::vector<Record> take_turns(const std::vector<std::size_t>& sides,
                                   std::vector<LogRatios>& ratios) {
        std::vector<std::unique_ptr<Worker>> processes;
        Turns turns;
        bool well = std::ranges::all_of(sides, [&](std::size_t side) {
            return turns.add(*processes.emplace_back(workers_->start(*cases_[side]->device)),
                             *cases_[side], workers_->options());
        });
        const auto start = Clock::now();
        while (well && (turns.rounds() < 2 ||
                        (seconds_since(start) < pair_s && turns.rounds() < most_rounds / 20)))
            well = turns.round(random_);
        for (std::size_t i = 0; well && i < sides.size(); ++i)
            ratios.push_back(turns.log_ratios(i));
        if (!well || !turns.close()) {
            const Record& met = turns.side(turns.failed_side()).record();
            // It may lack only the memory that the others hold.
            if (met.status == Status::skipped && way_ != Way::blocks) {
                way_ = Way::blocks;
                return {};
            }
            records_[sides[turns.failed_side()]] = met;
            workers_->note_ending(*cases_[sides[turns.failed_side()]], met.status, false);
            std::erase(left_, std::size_t{sides[turns.failed_side()]});
            measured_alone_ = false;
            return {};
        }
        std::vector<Record> own;
        for (std::size_t i = 0; i < sides.size(); ++i) {
            const Record& fresh = own.emplace_back(turns.side(i).record());
            pairs_ == 0 ? void(records_[sides[i]] = fresh) : add_samples(records_[sides[i]], fresh);
        }
        if (sides.front() == 0) rounds_ += turns.rounds();
        return own;
    }

    bool take_pair() {
        std::vector<LogRatios> ratios;
        if (take_turns(std::vector{left_}, ratios).empty()) return false;
        for (std::size_t i = 1; i < left_.size(); ++i) {
            for (const auto& [phase, values] : ratios[i])
                units_[left_[i]][phase].push_back(trimmed_mean(values, 0.2).value);
        }
        return true;
    }

    bool take_blocks() {
        std::vector<std::size_t> order = left_;
        std::ranges::shuffle(order, random_);
        std::map<std::size_t, Record> blocks;
        for (const std::size_t side : order) {
            std::vector<LogRatios> unused;
            const std::vector<Record> own = take_turns({side}, unused);
            if (own.empty()) return false;
            blocks[side] = own.front();
        }
        for (const auto& [side, block] : blocks) {
            for (const Phase& phase : block.phases) {
                const Phase* of_first = blocks[0].phase(phase.name);
                if (of_first != nullptr)
                    units_[side][phase.name].push_back(
                        log_ratio(phase.median_ns, of_first->median_ns));
            }
        }
        return true;
    }

    /// What no number of turns removes.
    [[nodiscard]] double bias(const Record& record, const Phase& phase) const {
        const Phase& of_first = *records_[0].phase(phase.name);
        const double ticks = std::min(record.tick_ns(phase), records_[0].tick_ns(of_first)) /
                             std::max(std::min(phase.median_ns, of_first.median_ns), 1.0);
        if (&phase == record.main_phase() || record.profile) return ticks;
        const double shared =
            device().shares_host_memory ? array_luck_on_a_cpu : array_luck_on_a_gpu;
        return ticks + (pairs_ == 0 ? shared : array_luck_in_processes) +
               transfer_jitter_ns / std::max(of_first.median_ns, 1.0);
    }

    std::vector<Record> finished() {
        for (const std::size_t side : left_) {
            Record& record = records_[side];
            record.experiment = ExperimentKind::versus;
            record.stopped = settled_ ? Stopped::stable : Stopped::budget;
            if (!remark_.empty()) record.warn(remark_);
            if (side == 0) continue;
            Versus versus{first().job->settings.text("versus"),
                          first().id,
                          versus_value(*cases_[side]),
                          versus_value(first()),
                          rounds_,
                          pairs_,
                          way_ == Way::blocks,
                          {}};
            for (const auto& [name, units] : units_[side])
                versus.phases[name] =
                    judged({units, bias(record, *record.phase(name))}, threshold_);
            record.versus = std::move(versus);
        }
        return std::move(records_);
    }

    const VersusExperiment* asked_;
    Workers* workers_;
    Cases cases_;
    double threshold_;
    std::vector<Record> records_;
    std::vector<std::size_t> left_;  ///< The sides that have not failed.
    std::vector<LogRatios> units_;
    Way way_ = Way::one_process;
    bool fits_unshared_ = true;
    bool measured_alone_ = false;  ///< The records of those left are of a run alone.
    bool settled_ = false;
    std::uint64_t rounds_ = 0;
    std::uint64_t pairs_ = 0;
    std::string remark_;
    std::mt19937 random_{std::random_device{}()};
};

}  // namespace

std::vector<Measured> VersusExperiment::run(const Cases& cases, Workers& workers) const {
    if (needs_trusted_results(*cases.front())) return run_against_trusted(*this, cases, workers);
    std::vector<Measured> all;
    for (Record& record : VersusRun{*this, cases, workers}.run())
        all.push_back({*cases[all.size()], std::move(record)});
    return all;
}

}  // namespace runner
