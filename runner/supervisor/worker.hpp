// A worker as experiments see it. The real one is a process; tests have a fake.
#pragma once

#include "json/json.hpp"
#include "text/output_log.hpp"

#include <memory>

namespace runner {

/// Time that several requests may share. It does not run while the run is suspended.
struct Deadline {
    double limit_s;
    double spent_s = 0;
};

class IdleWorkers;

/// The options of a run that are about its workers.
struct WorkerOptions {
    /// A shell command. Under it, each case has a worker of its own, the terminal and no deadline.
    std::string wrap{};
    std::string keep_builds{};    ///< A folder.
    IdleWorkers* idle = nullptr;  ///< Asked before a worker is started.
};

class Worker {
public:
    virtual ~Worker() = default;

    /// Throws `CaseFailure` if the worker reports an error, dies, floods its output or runs out of
    /// time, and `Interrupted` on Ctrl-C. Only after a reported error is it still alive.
    virtual Json exchange(Request request, Json body, Deadline& deadline) = 0;
    [[nodiscard]] virtual bool alive() const = 0;
    /// Lets the worker exit. Returns what went wrong in that, or "".
    virtual std::string retire() = 0;

    /// For when it has died: what it had found out about the case that it opened last, and where.
    [[nodiscard]] virtual Outcome progress() const { return {}; }
    [[nodiscard]] virtual std::vector<std::string> backtrace() const { return {}; }

    /// For a request that is no part of a case.
    Json ask(Request request, Json body, double timeout_s) {
        log = std::make_shared<OutputLog>();
        Deadline deadline{timeout_s};
        return exchange(request, std::move(body), deadline);
    }

    /// The failure's reason, followed by what the worker has printed.
    [[nodiscard]] std::string with_output(const CaseFailure& failure) const {
        const std::string tail = log->tail();
        return failure.reason + (tail.empty() ? "" : "; its output ends:\n" + tail);
    }

    /// Where its output goes. Each open case puts its own here before it asks.
    std::shared_ptr<OutputLog> log = std::make_shared<OutputLog>();
};

}  // namespace runner
