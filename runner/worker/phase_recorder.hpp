// Collects the times of a case's phases, iteration by iteration.
#pragma once

#include "model/record.hpp"
#include "opencl/timeline.hpp"

#include <functional>
#include <optional>
#include <vector>

namespace runner {

class PhaseRecorder {
public:
    /// `before_phase` is untimed.
    PhaseRecorder(Timeline& timeline, cl_kernel lead_in, std::function<void()> before_phase)
        : timeline_{&timeline}, lead_in_{lead_in}, before_phase_{std::move(before_phase)} {}

    void begin_iteration(bool keep_samples);
    void end_iteration();

    /// Outside an iteration, as when a verifier runs the workload again, phases are not timed.
    void begin_phase(const Phase& declared);
    void end_phase();

    [[nodiscard]] bool medians_are_stable() const;
    [[nodiscard]] std::vector<Phase> summaries() const;

private:
    struct Series {
        Phase phase;
        std::vector<double> command_sums_ns{};
        std::vector<double> walls_ns{};
        std::vector<double> lead_ins_ns{};
    };

    Timeline* timeline_;
    cl_kernel lead_in_;
    std::function<void()> before_phase_;
    std::vector<Series> series_;
    std::size_t next_ = 0;
    std::optional<std::string> open_phase_;
    bool first_iteration_ = true;
    bool in_iteration_ = false;
    bool keep_samples_ = false;
};

}  // namespace runner
