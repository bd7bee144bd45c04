// Workers that are no processes, and whose times a test chooses.
#pragma once

#include "stats/summary.hpp"
#include "supervisor/workers.hpp"

namespace test {

using namespace runner;

struct FakeSample {
    const Task& task;
    std::size_t number;  ///< Since its case was opened.
    int worker;          ///< From 1.
};

/// Gives a sample's time, or throws the failure of its case.
using Timer = std::function<double(const FakeSample&)>;

class FakeWorker : public Worker {
public:
    FakeWorker(Timer timer, int number) : timer_{std::move(timer)}, number_{number} {}

    Json exchange(Request request, Json body, Deadline& /*deadline*/) override {
        Reply reply;
        if (request == Request::open) {
            reply.handle = open_.size();
            reply.shared_bytes = UINT64_MAX;
            open_.push_back({body.get<Task>()});
        } else if (request == Request::sample || request == Request::close) {
            sample(body.get<Sampling>(), request == Request::close, reply);
        }
        return reply;
    }
    [[nodiscard]] bool alive() const override { return true; }
    std::string retire() override { return ""; }

private:
    struct Open {
        Task task;
        Phase phase{};
    };

    void sample(const Sampling& sampling, bool closes, Reply& reply) {
        auto& [task, phase] = open_.at(sampling.handle);
        Phase fresh;
        phase.name = fresh.name = "kernel";
        try {
            for (std::uint64_t i = 0; sampling.timed && i < sampling.count; ++i) {
                const double time =
                    fresh.samples_ns.emplace_back(timer_({task, phase.samples_ns.size(), number_}));
                phase.samples_ns.push_back(time);
                phase.command_sums_ns.push_back(time);
            }
        } catch (const CaseFailure& failure) {
            reply.outcome.fail(failure, Stage::verify);
            reply.ended = true;
            return;
        }
        if (closes) summarise(phase);
        reply.ended = closes;
        reply.outcome.status = Status::passed;
        reply.outcome.phases = {closes ? phase : fresh};
    }

    Timer timer_;
    int number_;
    std::vector<Open> open_;
};

inline Workers fake_workers(const Timer& timer, const WorkerOptions& options = {}) {
    return Workers{ignore_warning, options, [timer, started = 0](const Driver& /*driver*/) mutable {
                       return std::make_unique<FakeWorker>(timer, ++started);
                   }};
}

}  // namespace test
