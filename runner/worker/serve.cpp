#include "worker/serve.hpp"

#include "json/json.hpp"
#include "loader/exports.hpp"
#include "loader/library.hpp"
#include "opencl/devices.hpp"
#include "opencl/errors.hpp"
#include "system/activity.hpp"
#include "system/frames.hpp"
#include "worker/bandwidth.hpp"
#include "worker/open_case.hpp"
#include "worker/open_program.hpp"
#include "worker/signatures.hpp"
#include "worker/step_runner.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

namespace runner {
namespace {

/// When the supervisor dies, however it dies, its end of the lifeline closes, and the kernel then
/// kills this process group: the worker and whatever a plugin or driver has started.
void die_with_supervisor() {
    fcntl(worker_lifeline, F_SETOWN, getpgrp() == getpid() ? -getpid() : getpid());
    fcntl(worker_lifeline, F_SETSIG, SIGKILL);
    fcntl(worker_lifeline, F_SETFL, O_ASYNC);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

std::optional<Json> next_request(std::string& received) {
    std::array<char, 65536> piece{};
    while (true) {
        if (const auto message = take_frame(received)) return decode_message(*message);
        const ssize_t got = read(worker_channel, piece.data(), piece.size());
        if (got == 0 || (got < 0 && errno != EINTR)) return std::nullopt;
        if (got > 0) received.append(piece.data(), static_cast<std::size_t>(got));
    }
}

/// The cases are of one job, so each brings only its size and parameters to the task.
Json plan_cases(const Json& request) {
    auto task = request.at("task").get<Task>();
    Json answers = Json::array();
    for (const Json& entry : request.at("cases")) {
        task.size = entry.at(0);
        task.params = entry.at(1).get<Values>();
        answers.push_back(plan_case(task));
    }
    return answers;
}

class Server {
public:
    Json answer(Request request, const Json& body) {
        switch (request) {
            case Request::devices: return list_devices(body);
            case Request::describe: return load_plugin(body).description;
            case Request::exports: return exported_symbols(body);
            case Request::plan: return plan_cases(body);
            case Request::peak: return measure_peak(session(body.get<Device>()));
            case Request::probe: probe(session(body.get<Device>())); return true;
            case Request::signatures: return signatures(body);
            case Request::build: build(body.get<Task>()); return true;
            case Request::open: return open(body.get<Task>());
            case Request::sample:
            case Request::close: break;
        }
        const auto sampling = body.get<Sampling>();
        SampledCase& open_case = *cases_.at(sampling.handle);
        return settled(sampling.handle,
                       request == Request::sample ? open_case.sample(sampling) : open_case.close());
    }

private:
    Json signatures(const Json& body) {
        Session& open = session(body.at("device").get<Device>());
        const std::string file = body.at("file");
        const std::string root = body.value("folder", "");
        const ProgramRequest request{.build = is_module_path(file) ? Build::spirv : Build::source,
                                     .replacement = file,
                                     .options = body.value("options", ""),
                                     .include_root = root,
                                     .prelude = body.value("prelude", ""),
                                     .link = body.value("link", std::vector<LinkedSource>{})};
        return read_signatures(open, request, open.builder().program(request));
    }

    /// Only so that the driver's cache has the programs when another worker needs them.
    void build(const Task& task) {
        const Layout layout{*std::get<DescriptionPtr>(task.workload), task.size, task.params};
        for_each_launch(layout.description.steps, [&](const step::Launch& launch) {
            session(task.device).builder().program(program_of(launch, layout, &task.settings));
        });
    }

    Reply open(const Task& task) {
        const std::uint64_t handle = ++opened_;
        if (std::holds_alternative<ProgramCommand>(task.workload)) {
            cases_[handle] = std::make_unique<OpenProgram>(task);
            return settled(handle, {});
        }
        auto open_case = std::make_unique<OpenCase>();
        const Reply reply =
            open_case->open(task, shared_, [&]() -> Session& { return session(task.device); });
        cases_[handle] = std::move(open_case);
        return settled(handle, reply);
    }

    Reply settled(std::uint64_t handle, Reply reply) {
        reply.handle = handle;
        if (reply.ended) cases_.erase(handle);
        return reply;
    }

    /// The supervisor gives a worker one device for all its life.
    Session& session(const Device& device) {
        return session_ ? *session_ : session_.emplace(device);
    }

    std::optional<Session> session_;
    SharedState shared_;
    std::map<std::uint64_t, std::unique_ptr<SampledCase>> cases_;
    std::uint64_t opened_ = 0;
};

}  // namespace

int serve() {
    die_with_supervisor();
    publish_activities(worker_activity);
    prctl(PR_SET_NAME, "runner-worker");
    fcntl(worker_channel, F_SETFD, FD_CLOEXEC);
    // A wrapper may have kept the terminal as its standard output.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    // What a plugin printed just before it crashed is worth the most.
    std::setvbuf(stdout, nullptr, _IONBF, 0);

    Server server;
    std::string received;
    while (const auto request = next_request(received)) {
        Json reply;
        try {
            reply["answer"] =
                server.answer(request->at("request").get<Request>(), request->at("body"));
        } catch (...) {
            reply = {{"error", current_failure().reason}};
        }
        if (!write_all(worker_channel, framed(encode_message(reply)))) return 1;
    }
    return 0;
}

}  // namespace runner
