// One worker process, seen from the supervisor.
#pragma once

#include "supervisor/worker.hpp"
#include "system/activity.hpp"
#include "system/host.hpp"

#include <sys/types.h>
#include <optional>

namespace runner {

class WorkerProcess : public Worker {
public:
    /// The worker sees that driver and no other.
    explicit WorkerProcess(const Driver& driver = {}, const std::string& wrap = "");
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    ~WorkerProcess() override;

    Json exchange(Request request, Json body, Deadline& deadline) override;
    [[nodiscard]] bool alive() const override { return process_ != 0; }
    std::string retire() override;
    [[nodiscard]] Outcome progress() const override;
    [[nodiscard]] std::vector<std::string> backtrace() const override {
        return activity_.backtrace();
    }

private:
    std::string send_and_receive(std::string_view outgoing, Deadline& deadline);
    void read_output();
    [[nodiscard]] bool has_ended() const;
    int kill_and_reap();
    [[noreturn]] void give_up(const CaseFailure& failure);

    bool wrapped_;
    pid_t process_ = 0;
    Descriptor channel_;
    Descriptor output_;
    Descriptor lifeline_;
    ActivityPage activity_;
    std::string received_;
};

}  // namespace runner
