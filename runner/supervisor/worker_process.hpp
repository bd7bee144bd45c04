// One worker process, seen from the supervisor.
#pragma once

#include "json/json.hpp"
#include "model/error.hpp"
#include "system/activity.hpp"
#include "system/host.hpp"
#include "text/line_pattern.hpp"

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
    /// The worker sees that driver and no other. Under the shell command `wrap` it has the
    /// terminal,
    /// and no deadline.
    explicit WorkerProcess(const Driver& driver = {}, const std::string& wrap = "");
    explicit WorkerProcess(const Case& which)
        : WorkerProcess{which.device->loaded_by(), which.job->wrap} {}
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

    [[nodiscard]] std::vector<std::string> backtrace() const { return activity_.backtrace(); }
    /// Its output also goes to `pattern` from now on, which may be null.
    void watch_output(std::shared_ptr<LinePattern> pattern) { pattern_ = std::move(pattern); }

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

    bool wrapped_;
    std::shared_ptr<LinePattern> pattern_;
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
