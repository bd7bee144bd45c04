#include "supervisor/interrupt.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

namespace runner {
namespace {

std::atomic<int> caught_signal{0};
std::atomic<int> wake_descriptor{-1};

void on_signal(int signal) {
    const int saved = errno;
    caught_signal = signal;
    stop_all_waits();
    errno = saved;
}

}  // namespace

void catch_interruptions() {
    wake_descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    struct sigaction action{};
    action.sa_handler = on_signal;
    // A second signal takes its default course, in case the first finds the program stuck.
    action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    // A closed pipe or a file-size limit must come back as a failed write.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    // If a parent left this ignored, a worker's exit status would be lost.
    std::signal(SIGCHLD, SIG_DFL);
}

void stop_all_waits() {
    eventfd_write(wake_descriptor, 1);
}

int interrupting_signal() {
    return caught_signal;
}

int interruption_descriptor() {
    return wake_descriptor;
}

}  // namespace runner
