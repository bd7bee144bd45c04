#include "system/backtrace.hpp"

#include "system/process.hpp"
#include "text/refusal.hpp"
#include "text/text.hpp"

#include <execinfo.h>
#include <unistd.h>
#include <boost/core/demangle.hpp>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>

namespace runner {
namespace {

std::atomic<int> backtrace_descriptor{-1};
std::array<struct sigaction, NSIG> earlier_actions{};

void on_fatal_signal(int signal, siginfo_t* cause, void* /*context*/) {
    if (const int descriptor = backtrace_descriptor.exchange(-1); descriptor >= 0) {
        // In case the crash has left the dynamic linker locked.
        alarm(5);
        std::array<void*, 34> frames{};
        const int count = backtrace(frames.data(), frames.size());
        constexpr int of_this_handler = 2;
        if (count > of_this_handler)
            backtrace_symbols_fd(&frames[of_this_handler], count - of_this_handler, descriptor);
        alarm(0);
    }
    sigaction(signal, &earlier_actions[static_cast<std::size_t>(signal)], nullptr);
    // A fault comes again by itself.
    if (cause->si_code <= 0) raise(signal);
}

/// From "FILE(FUNCTION+0x10)[0x7f…]", where an empty function makes the offset the file's.
struct Frame {
    std::string file;
    std::string function;
    std::string offset;

    explicit Frame(const std::string& line) {
        const std::size_t opening = line.rfind('(');
        const std::size_t plus = line.rfind('+');
        file = line.substr(0, opening);
        if (opening == std::string::npos || plus == std::string::npos || plus < opening) return;
        function = line.substr(opening + 1, plus - opening - 1);
        offset = line.substr(plus + 1, line.rfind(')') - plus - 1);
    }
};

void name_functions(const std::string& file, const std::vector<Frame*>& frames,
                    const Frame* innermost) {
    ProcessSpec process{
        "timeout", {"timeout", "10", "addr2line", "--demangle", "--functions", "--exe=" + file}};
    for (const Frame* frame : frames) {
        // The others hold the address after their call.
        const auto address =
            std::strtoull(frame->offset.c_str(), nullptr, 16) - (frame == innermost ? 0 : 1);
        process.arguments.push_back(fmt::format("{:#x}", address));
    }
    const Finished done = run_process(process);
    const std::vector<std::string> lines = split(done.output, "\n");
    if (done.wait_status != 0 || lines.size() != 2 * frames.size()) return;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const std::string& place = lines[2 * i + 1];
        // Without a symbol table it names the nearest exported function, which is another.
        if (lines[2 * i] == "??" || place.starts_with("??:0")) continue;
        constexpr std::size_t longest = 160;
        frames[i]->function = lines[2 * i].substr(0, longest);
        if (!place.ends_with('?'))
            frames[i]->function += " at " + place.substr(place.rfind('/') + 1);
    }
}

}  // namespace

void leave_backtrace_on(int descriptor) {
    backtrace_descriptor = descriptor;
    // The first call loads a library, which a handler must not.
    std::array<void*, 1> frame{};
    backtrace(frame.data(), 1);
    static std::array<char, 1U << 17U> room_after_overflow;
    const stack_t stack{
        .ss_sp = room_after_overflow.data(), .ss_flags = 0, .ss_size = room_after_overflow.size()};
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_sigaction = on_fatal_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT})
        sigaction(signal, &action, &earlier_actions.at(static_cast<std::size_t>(signal)));
}

std::vector<std::string> readable_backtrace(const std::string& written) {
    std::vector<Frame> frames;
    for (const std::string& line : split(written, "\n")) frames.emplace_back(line);
    std::map<std::string, std::vector<Frame*>> unnamed;
    for (Frame& frame : frames) {
        if (frame.function.empty() && !frame.offset.empty()) {
            unnamed[frame.file].push_back(&frame);
        } else if (!frame.function.empty()) {
            frame.function = boost::core::demangle(frame.function.c_str());
        }
    }
    try {
        for (const auto& [file, own] : unnamed) name_functions(file, own, frames.data());
    } catch (const Refusal&) {
        // Files and offsets are a backtrace too.
        unnamed.clear();
    }
    std::vector<std::string> lines;
    lines.reserve(frames.size());
    for (const Frame& frame : frames) {
        const std::string file = fs::path{frame.file}.filename();
        lines.push_back(one_line(frame.function.empty()
                                     ? fmt::format("{}+{}", file, frame.offset)
                                     : fmt::format("{} in {}", frame.function, file)));
    }
    return lines;
}

}  // namespace runner
