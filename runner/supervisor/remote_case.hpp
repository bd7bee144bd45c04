// A case that is open in a worker, seen from the supervisor.
#pragma once

#include "supervisor/worker.hpp"
#include "system/files.hpp"
#include "system/host.hpp"
#include "system/secrets.hpp"

#include <vector>

namespace runner {

/// Whatever the workload and the driver do, a failure only ends the case. Calls after that do
/// nothing. All requests together have the case's `timeout`.
/// Only a file that cannot be written is refused, since that is no fault of the case.
class RemoteCase {
public:
    /// Opens it.
    RemoteCase(Worker& worker, const Case& test_case, const WorkerOptions& options);

    void sample(Sampling sampling);
    /// The requests from now on have this long, within the case's `timeout`.
    void allow(double seconds) {
        deadline_.limit_s = std::min(timeout_s_, deadline_.spent_s + seconds);
    }
    /// Takes one more sample, and verifies it.
    void close();

    [[nodiscard]] bool ended() const { return ended_; }
    /// So far, with only their names and samples.
    [[nodiscard]] const std::vector<Phase>& phases() const { return phases_; }
    [[nodiscard]] std::uint64_t samples() const {
        return phases_.empty() ? 0 : phases_.front().samples_ns.size();
    }

    /// Of the buffers that it has in common with a case that was open before it.
    [[nodiscard]] std::uint64_t shared_bytes() const { return shared_bytes_; }
    /// Once it has ended.
    [[nodiscard]] const Record& record() const { return record_; }
    [[nodiscard]] bool failed_harmlessly() const { return harmless_; }

private:
    Reply ask(Request request, Json body);
    void end(Outcome outcome);

    Worker* worker_;
    bool is_wrapped_;
    bool is_simulated_;
    std::shared_ptr<OutputLog> log_;
    Secrets secrets_;
    std::unique_ptr<ScratchFolder> scratch_;
    Deadline deadline_;
    double timeout_s_ = deadline_.limit_s;
    Clock::time_point opened_ = Clock::now();
    Record record_;

    std::uint64_t handle_ = 0;
    std::uint64_t shared_bytes_ = 0;
    std::vector<Phase> phases_;
    bool ended_ = false;
    bool harmless_ = false;
};

/// With its host and the time now.
Record started_record(const Case& test_case);

/// The record of a case that ends without having been opened.
Record unmeasured_record(const Case& test_case, const CaseFailure& why);

}  // namespace runner
