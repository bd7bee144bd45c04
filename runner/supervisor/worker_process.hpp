// One worker process, seen from the supervisor.
#pragma once

#include "json/json.hpp"
#include "model/error.hpp"
#include "system/activity.hpp"
#include "system/host.hpp"

#include <sys/types.h>

#include <optional>
#include <string>

namespace runner {

/// Time that several requests may share. It stands still while the run is suspended.
struct Deadline {
    double limit_s;
    double spent_s = 0;
};

class WorkerProcess {
public:
    /// The worker sees the OpenCL driver in `driver_library` and no other.
    explicit WorkerProcess(const std::string& driver_library = "");
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    ~WorkerProcess();

    /// Throws `CaseFailure` if the worker reports an error, dies, floods its output or runs out of
    /// time, and `Interrupted` on Ctrl-C. Only after a reported error is it still alive.
    Json ask(Request request, Json body, Deadline& deadline);
    /// For a request that stands alone.
    Json ask(Request request, Json body, double timeout_s);

    /// Forgets the output and the progress so far.
    void start_afresh();
    /// What it had found out about its case, for when it has died.
    [[nodiscard]] Outcome progress() const;

    [[nodiscard]] bool alive() const { return process_ != 0; }

    /// The end of what the worker has printed since it last started afresh.
    [[nodiscard]] std::string output_tail() const;

    /// Lets the worker exit. Returns what went wrong in that, or "".
    std::string retire();

private:
    std::optional<std::string> exchange(std::string_view outgoing, Deadline& deadline);
    void read_output();
    [[nodiscard]] bool has_ended() const;
    int kill_and_reap();
    [[noreturn]] void give_up(Status status, const std::string& reason);

    pid_t process_ = 0;
    Descriptor channel_;
    Descriptor output_;
    Descriptor lifeline_;
    ActivityPage activity_;
    std::string received_;
    std::string tail_;
    std::uint64_t output_bytes_ = 0;
};

/// A failure's reason, followed by what the worker printed.
std::string with_output(const CaseFailure& failure, const WorkerProcess& worker);

}  // namespace runner
