#include "worker/phase_recorder.hpp"

#include "model/error.hpp"
#include "stats/summary.hpp"

#include <algorithm>
#include <cmath>

namespace runner {

void PhaseRecorder::begin_iteration(bool keep_samples) {
    in_iteration_ = true;
    keep_samples_ = keep_samples;
    next_ = 0;
    kernels_.begin_iteration();
}

void PhaseRecorder::end_iteration() {
    if (open_phase_) throw CaseFailure{Status::error, "run() left phase {} open", *open_phase_};
    if (series_.empty()) throw CaseFailure{Status::error, "run() timed no phase"};
    if (next_ < series_.size()) {
        throw CaseFailure{Status::error, "run() left out phase {}, which it timed before",
                          series_[next_].phase.name};
    }
    timeline_->wait();
    if (keep_samples_) kernels_.keep();
    in_iteration_ = first_iteration_ = false;
}

void PhaseRecorder::begin_phase(const Phase& declared) {
    if (open_phase_) {
        throw CaseFailure{Status::error, "phase {} begins inside phase {}", declared.name,
                          *open_phase_};
    }
    open_phase_ = declared.name;
    if (!in_iteration_) return;
    const auto same_name = [&](const Series& known) { return known.phase.name == declared.name; };
    if (first_iteration_ && std::ranges::none_of(series_, same_name)) series_.push_back({declared});
    if (next_ >= series_.size() || !same_name(series_[next_])) {
        throw CaseFailure{Status::error,
                          "phase {} is out of turn: each run() times the same phases, once each",
                          declared.name};
    }
    PhaseClock& clock = series_[next_].phase.clock;
    if (method_.clock == PhaseClock::host) clock = PhaseClock::host;
    needs_command_ = declared.clock == PhaseClock::device;
    before_phase_();
    timeline_->begin(clock, method_.lead_in);
}

void PhaseRecorder::end_phase() {
    if (!open_phase_) throw CaseFailure{Status::error, "end_phase() with no phase open"};
    open_phase_.reset();
    if (!in_iteration_) return timeline_->wait();
    Series& series = series_[next_++];
    const Timing timing = timeline_->end();
    const bool device_clock = series.phase.clock == PhaseClock::device;
    if (needs_command_ && timing.commands == 0) {
        throw CaseFailure{Status::error, "phase {} enqueued no command", series.phase.name};
    }
    if (!keep_samples_) return;
    kernels_.add(timing);
    series.phase.samples_ns.push_back(device_clock ? timing.span_ns : timing.wall_ns);
    series.command_sums_ns.push_back(timing.command_sum_ns);
    series.walls_ns.push_back(timing.wall_ns);
    series.lead_ins_ns.push_back(timing.lead_in_ns);
}

std::vector<Phase> PhaseRecorder::new_samples() {
    std::vector<Phase> phases;
    for (Series& series : series_) {
        const std::span all{series.phase.samples_ns};
        const auto fresh = all.subspan(std::exchange(series.handed_out, all.size()));
        Phase& phase = phases.emplace_back();
        phase.name = series.phase.name;
        phase.samples_ns.assign(fresh.begin(), fresh.end());
    }
    return phases;
}

std::vector<Phase> PhaseRecorder::summaries() const {
    std::vector<Phase> phases;
    for (const Series& series : series_) {
        Phase& phase = phases.emplace_back(series.phase);
        summarise(phase);
        phase.command_sum_ns = median(series.command_sums_ns);
        phase.wall_ns = median(series.walls_ns);
        phase.lead_in_ns = median(series.lead_ins_ns);
    }
    return phases;
}

}  // namespace runner
