// Child processes.
#pragma once

#include "system/files.hpp"

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

namespace runner {

struct ProcessSpec {
    std::string program;
    std::vector<std::string> arguments;                ///< From argv[0] on.
    std::map<std::string, std::string> environment{};  ///< On top of this process's own.
    std::map<int, int> descriptors{};  ///< The child's number, and ours that it is a copy of.
    bool own_group = false;
    bool keeps_input = false;  ///< Else it reads /dev/null.
};

/// The child starts with default signal handling.
pid_t start_process(const ProcessSpec& process);

/// Waits for the child and returns its wait status.
int reap(pid_t child);

/// "exited with code 3", "was killed by SIGSEGV (Segmentation fault)"
std::string ending_text(int wait_status);

struct Pipe {
    Descriptor reader;
    Descriptor writer;
};

Pipe make_pipe();

struct Finished {
    int wait_status = 0;
    std::string output;  ///< Standard output and error together.
};

Finished run_process(ProcessSpec process);

}  // namespace runner
