// What is known of the program's buffers, programs and kernels. A handle that the driver gives out
// again simply takes its entry over, so releases need no watching.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>
#include <vector>

#include "watch/drivers.hpp"
#include "watch/protocol.hpp"

namespace watch {

/// One that is no sub-buffer.
struct Buffer {
    std::uint64_t number = 0;
    cl_mem handle = nullptr;
    std::size_t bytes = 0;
    cl_mem_flags flags = 0;
};

struct Region {
    std::shared_ptr<const Buffer> buffer;  ///< Null for an image, or any other memory.
    std::size_t offset = 0;
    std::size_t bytes = 0;
};

struct BoundArgument {
    Passed passed = Passed::unsupported;
    Region region{};  ///< Of local memory, only the bytes.
    /// A value's bytes, or what it is that cannot be said.
    std::string text = "set through an extension";
};

struct Program {
    Form form = Form::binary;
    std::string contents;
    std::vector<std::uint64_t> units;
    std::uint64_t number = 0;  ///< 0 until it is built.
    std::string unsupported;
};

struct Kernel {
    std::string name;
    std::uint64_t program = 0;
    std::string unsupported;
    bool is_binary = false;
    std::vector<BoundArgument> arguments;
};

struct Objects {
    /// Never held across a call that may wait.
    std::mutex mutex;
    std::uint64_t made = 0;
    std::unordered_map<const void*, BoundArgument>
        handles;  ///< As each would be passed to a kernel.
    std::unordered_map<cl_program, Program> programs;
    std::unordered_map<cl_kernel, Kernel> kernels;
    std::set<cl_event> open_user_events;
};

Objects& objects();

/// That part of a buffer or a sub-buffer.
Region region_of(cl_mem memory, std::size_t offset, std::size_t bytes);

/// While one is, waiting for a command may be waiting for ever.
bool a_user_event_is_open();

}  // namespace watch
