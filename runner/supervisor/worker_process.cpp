#include "supervisor/worker_process.hpp"

#include "system/frames.hpp"
#include "system/interrupt.hpp"
#include "system/process.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

namespace runner {
namespace {

constexpr std::uint64_t flood_bytes = 64U << 20U;
constexpr double exit_patience_s = 5;

/// A look at the worker takes a tenth of a second. A frozen cgroup sends no signal, so a look that
/// took far longer is the only sign of it.
void spend(Deadline& deadline, double look_s) {
    constexpr double longest_look_s = 1;
    if (look_s > longest_look_s) return note_suspension();
    deadline.spent_s += look_s;
}

/// Appends what can be read without waiting. False once the other end is closed.
bool read_available(const Descriptor& from, std::string& to) {
    std::array<char, 65536> piece;  // NOLINT(*-member-init): read() fills it.
    const ssize_t got = read(from.get(), piece.data(), piece.size());
    if (got > 0) to.append(piece.data(), static_cast<std::size_t>(got));
    return got > 0 || (got < 0 && (errno == EAGAIN || errno == EINTR));
}

/// Sends what the socket takes at once.
std::string_view unsent(int socket, std::string_view bytes) {
    const ssize_t sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    return sent > 0 ? bytes.substr(static_cast<std::size_t>(sent)) : bytes;
}

}  // namespace

WorkerProcess::WorkerProcess(const Driver& driver, const std::string& wrap)
    : wrapped_{!wrap.empty()} {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw Refusal{"cannot make a channel to a worker: {}", system_error_text()};
    }
    channel_ = Descriptor{ends[0]};
    const Descriptor far_end{ends[1]};
    Pipe output = make_pipe();
    Pipe lifeline = make_pipe();
    // The link, not its target, so that a rebuild during the night changes nothing.
    ProcessSpec process{.program = "/proc/self/exe",
                        .arguments = {runner_path(), worker_argument},
                        .environment = driver.env,
                        .descriptors = {{STDOUT_FILENO, output.writer.get()},
                                        {STDERR_FILENO, output.writer.get()},
                                        {worker_channel, far_end.get()},
                                        {worker_activity, activity_.descriptor()},
                                        {worker_lifeline, lifeline.reader.get()}},
                        .own_group = true};
    if (!driver.library.empty()) {
        // ocl-icd takes a library in the first; Khronos's loader finds no folder there and takes
        // the second.
        process.environment["OCL_ICD_VENDORS"] = process.environment["OCL_ICD_FILENAMES"] =
            driver.library;
    }
    if (wrapped_) {
        process.program = "/bin/sh";
        process.arguments.insert(process.arguments.begin(),
                                 {"sh", "-c", "exec env " + wrap + " \"$@\"", "sh"});
        // A debugger's prompt needs the terminal. All else passes through here, for `fail_on_log`.
        if (isatty(STDIN_FILENO) != 0) process.descriptors[STDOUT_FILENO] = STDERR_FILENO;
        process.own_group = false;
        process.keeps_input = true;
    }
    process_ = start_process(process);
    if (!wrapped_) add_worker_group(process_);
    output_ = std::move(output.reader);
    lifeline_ = std::move(lifeline.writer);
    fcntl(channel_.get(), F_SETFL, O_NONBLOCK);
    fcntl(output_.get(), F_SETFL, O_NONBLOCK);
}

WorkerProcess::~WorkerProcess() {
    if (process_ != 0) kill_and_reap();
}

Outcome WorkerProcess::progress() const {
    try {
        return decode_message(activity_.progress()).get<Outcome>();
    } catch (const std::exception&) {
        // It had published nothing, or a stray pointer has hit the page.
        return {};
    }
}

Json WorkerProcess::exchange(Request request, Json body, Deadline& deadline) {
    if (request == Request::open) activity_.forget_progress();
    const Json message{{"request", name_of(request)}, {"body", std::move(body)}};
    Json reply;
    try {
        reply = decode_message(send_and_receive(framed(encode_message(message)), deadline));
        if (!reply.contains("error")) return std::move(reply.at("answer"));
    } catch (const CaseFailure&) {
        throw;
    } catch (const std::exception& error) {
        give_up({FailureKind::crash, "",
                 fmt::format("the worker's answer is garbled: {}", error.what())});
    }
    throw CaseFailure{Status::error, "{}", reply["error"].get<std::string>()};
}

std::string WorkerProcess::send_and_receive(std::string_view outgoing, Deadline& deadline) {
    auto last_look = Clock::now();
    bool channel_open = true;
    while (wrapped_ || deadline.spent_s < deadline.limit_s) {
        const auto wanted = static_cast<short>(outgoing.empty() ? POLLIN : POLLIN | POLLOUT);
        std::array<pollfd, 3> watched{{{interruption_descriptor(), POLLIN, 0},
                                       {channel_open ? channel_.get() : -1, wanted, 0},
                                       {output_.get(), POLLIN, 0}}};
        // A child of the worker can hold the channel open, so its death is also looked for.
        poll(watched.data(), watched.size(), channel_open ? 100 : 1);
        if (watched[0].revents != 0) throw Interrupted{};
        spend(deadline, seconds_since(std::exchange(last_look, Clock::now())));
        const bool ended = has_ended();
        if ((watched[1].revents & POLLOUT) != 0) outgoing = unsent(channel_.get(), outgoing);
        channel_open = channel_open && read_available(channel_, received_);
        read_output();
        if (log->bytes() > flood_bytes) {
            give_up({Status::error,
                     "the worker flooded its output with more than {} and was killed",
                     bytes_text(flood_bytes)});
        }
        if (auto reply = take_frame(received_)) return std::move(*reply);
        if (ended) {
            // A scheduler signals every process of a job; that is no fault of the case.
            if (poll(watched.data(), 1, 20) > 0) throw Interrupted{};
            const std::string ending = ending_text(kill_and_reap());
            throw CaseFailure{FailureKind::crash, activity_.current_call(),
                              (wrapped_ ? "the worker's wrapper " : "the worker ") + ending};
        }
    }
    give_up({FailureKind::timeout, activity_.current_call(),
             "no answer within " + duration_text(deadline.limit_s)});
}

void WorkerProcess::read_output() {
    if (!output_) return;
    std::string fresh;
    if (!read_available(output_, fresh)) output_ = {};
    if (wrapped_) write_all(STDERR_FILENO, fresh);
    log->add(fresh);
}

/// Leaves the process unreaped, so that its group's number cannot pass to another.
bool WorkerProcess::has_ended() const {
    siginfo_t ending{};
    waitid(P_PID, static_cast<id_t>(process_), &ending, WEXITED | WNOHANG | WNOWAIT);
    return ending.si_pid != 0;
}

int WorkerProcess::kill_and_reap() {
    remove_worker_group(process_);
    kill(wrapped_ ? process_ : -process_, SIGKILL);
    // A process stuck inside a driver's system call does not die, and must not hold up the run.
    const auto start = Clock::now();
    while (!has_ended() && seconds_since(start) < exit_patience_s) {
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
    const int status = has_ended() ? reap(process_) : SIGKILL;
    process_ = 0;
    read_output();
    return status;
}

void WorkerProcess::give_up(const CaseFailure& failure) {
    kill_and_reap();
    throw CaseFailure{failure};
}

std::string WorkerProcess::retire() {
    if (!alive()) return "";
    channel_ = {};
    const auto start = Clock::now();
    while (!has_ended() && (wrapped_ || seconds_since(start) < exit_patience_s) &&
           interrupting_signal() == 0) {
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
        read_output();
    }
    const bool hung = !has_ended();
    const int status = kill_and_reap();
    if (status == 0 || interrupting_signal() != 0) return "";
    return hung ? "hung" : ending_text(status);
}

}  // namespace runner
