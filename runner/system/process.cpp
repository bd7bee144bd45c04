#include "system/process.hpp"

#include "model/failure.hpp"
#include "model/judgement.hpp"
#include "system/host.hpp"
#include "system/interrupt.hpp"
#include "text/text.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>

namespace runner {
namespace {

std::vector<char*> null_ended(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& text : strings) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> child_environment(std::map<std::string, std::string> changes) {
    changes.merge(environment());
    std::vector<std::string> variables;
    variables.reserve(changes.size());
    for (const auto& [name, value] : changes)
        variables.push_back(fmt::format("{}={}", name, value));
    return variables;
}

}  // namespace

pid_t start_process(const ProcessSpec& process) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    // By way of high numbers, since one of ours may have the number that another is to get.
    std::vector<Descriptor> copies;
    for (const auto& [theirs, ours] : process.descriptors) {
        copies.emplace_back(fcntl(ours, F_DUPFD_CLOEXEC, 16));
        posix_spawn_file_actions_adddup2(&actions, copies.back().get(), theirs);
    }
    if (!process.keeps_input)
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

    if (!process.folder.empty())
        posix_spawn_file_actions_addchdir_np(&actions, process.folder.c_str());
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    const int group = process.own_group ? POSIX_SPAWN_SETPGROUP : 0;
    posix_spawnattr_setflags(
        &attributes, static_cast<short>(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | group));

    std::vector<std::string> arguments = process.arguments;
    std::vector<std::string> variables = child_environment(process.environment);
    pid_t child = 0;
    const int error = posix_spawnp(&child, process.program.c_str(), &actions, &attributes,
                                   null_ended(arguments).data(), null_ended(variables).data());
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) {
        throw Refusal{"cannot start {}: {}", process.arguments.front(),
                      std::generic_category().message(error)};
    }
    return child;
}

int reap(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

int run_in_foreground(const ProcessSpec& process) {
    static std::atomic<pid_t> child{0};
    // The terminal sends this one to both.
    std::signal(SIGINT, [](int /*signal*/) {});
    std::signal(SIGTERM, [](int signal) {
        if (child != 0) kill(child, signal);
    });
    std::signal(SIGCHLD, SIG_DFL);
    child = start_process(process);
    const int status = reap(child);
    catch_interruptions();
    return status;
}

int exit_code_of(int wait_status) {
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status)
                                  : exit_by_signal + WTERMSIG(wait_status);
}

fs::path find_program(const std::string& name, const fs::path& folder) {
    const bool is_path = name.find('/') != std::string::npos;
    for (const std::string& start :
         is_path ? std::vector<std::string>{"."} : split(environment("PATH"), ":")) {
        if (fs::path file = folder / start / name; is_file(file) && access(file.c_str(), X_OK) == 0)
            return file;
    }
    return {};
}

std::string ending_text(int wait_status) {
    if (WIFEXITED(wait_status)) return fmt::format("exited with code {}", WEXITSTATUS(wait_status));
    const int signal = WTERMSIG(wait_status);
    const char* name = sigabbrev_np(signal);
    if (name == nullptr) return fmt::format("was killed by signal {}", signal);
    return fmt::format("was killed by SIG{} (signal {}, {})", name, signal, sigdescr_np(signal));
}

Pipe make_pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw Refusal{"cannot make a pipe: {}", system_error_text()};
    }
    return {Descriptor{ends[0]}, Descriptor{ends[1]}};
}

Finished run_process(ProcessSpec process) {
    Finished finished;
    finished.wait_status = run_with_output(
        std::move(process), [&](std::string_view piece) { finished.output += piece; });
    return finished;
}

int run_with_output(ProcessSpec process, const std::function<void(std::string_view)>& use) {
    Pipe output = make_pipe();
    process.descriptors[STDOUT_FILENO] = process.descriptors[STDERR_FILENO] = output.writer.get();
    const pid_t child = start_process(process);
    output.writer = {};
    std::array<char, 4096> piece{};
    while (const ssize_t got = read(output.reader.get(), piece.data(), piece.size())) {
        if (got < 0 && errno != EINTR) break;
        if (got > 0) use({piece.data(), static_cast<std::size_t>(got)});
    }
    return reap(child);
}

}  // namespace runner
