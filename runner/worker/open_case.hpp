// A case between its opening and its closing. The supervisor decides how long that is.
#pragma once

#include "system/core_times.hpp"
#include "system/host.hpp"
#include "worker/sampled_case.hpp"
#include "worker/trial_memory.hpp"
#include "worker/verification.hpp"

#include <functional>
#include <memory>
#include <optional>

namespace runner {

/// What a worker's cases have in common.
struct SharedState {
    BufferPool buffers;
    std::shared_ptr<TrialMemory> of_trials;
};

/// Of a plugin or a description.
class OpenCase : public SampledCase {
public:
    /// Plans and sets up. `session` opens the device when it is first needed.
    Reply open(const Task& task, SharedState& shared, const std::function<Session&()>& session);
    Reply sample(const Sampling& sampling) override;
    Reply close() override;

private:
    Reply attempt(const std::function<void(Reply&)>& action);
    /// Before the first iteration. Returns how many warm-ups they stand for.
    std::uint64_t run_first_rounds();
    void iterate(bool timed, bool is_last);
    void run_workload(bool timed, bool verified, Poison poison);

    Outcome outcome_;
    std::optional<Bench> bench_;
    std::unique_ptr<OpenWorkload> workload_;
    std::optional<Verification> verification_;
    std::optional<CoreTimes> first_core_times_;
    std::vector<Telemetry> readings_;  ///< Each was taken as a timed iteration had ended.
    std::optional<Clock::time_point> last_reading_;
    Stage stage_ = Stage::plan;
    bool describes_ = false;
    bool has_begun_ = false;
    bool has_run_ = false;
};

/// What the workload makes of a case, with no device.
Planned plan_case(const Task& task);

}  // namespace runner
