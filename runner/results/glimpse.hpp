// The few fields of each record that a long history needs, read several times as fast as all.
#pragma once

#include "results/history.hpp"

namespace runner {

struct Glimpse {
    std::string id;
    Status status = Status::error;
    bool expected = false;
    bool not_run = false;
    std::string kernel_digest;
    std::string winner;  ///< Of a tuned case.
    RecordedDevice device;
    Telemetry telemetry;
    std::vector<std::pair<std::string, double>> medians_ns;  ///< By phase.
};

/// On all cores, though `visit` and `warn` are called one at a time. Of a run, it visits each
/// case's last attempt.
void glimpse_runs(const std::vector<DatedFolder>& runs, const Warn& warn,
                  const std::function<void(std::size_t run, const Glimpse&)>& visit);

}  // namespace runner
