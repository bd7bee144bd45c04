// What is known of the program's memory, programs and kernels. A handle that the driver gives out
// again simply takes its entry over, so releases need no watching.
#pragma once

#include "watch/drivers.hpp"
#include "watch/per_process.hpp"
#include "watch/protocol.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>
#include <vector>

namespace watch {

/// Memory that is no part of other memory.
struct Buffer {
    std::uint64_t number = 0;
    Storage storage = Storage::buffer;
    std::size_t bytes = 0;
    cl_mem_flags flags = 0;
    ImageShape shape{};
};

struct Region {
    std::shared_ptr<const Buffer> buffer;  ///< Null for memory that is not followed.
    std::size_t offset = 0;
    std::size_t bytes = 0;
};

/// All that one handle of the program's reaches.
struct Memory : Region {
    void* handle = nullptr;  ///< A cl_mem, or the start of an allocation of SVM.

    [[nodiscard]] cl_mem mem() const { return static_cast<cl_mem>(handle); }
    [[nodiscard]] Region region() const { return {buffer, offset, bytes}; }
    /// Null unless it lies within.
    [[nodiscard]] Region part(std::size_t start, std::size_t count) const {
        if (start > bytes || count > bytes - start || count == 0) return {};
        return {buffer, offset + start, count};
    }
};

struct BoundArgument {
    Passed passed = Passed::unsupported;
    Memory memory{};
    /// As `Passed` has it, or what it is that cannot be said.
    std::string text = "set in a way that is not followed";
};

struct Program {
    Form form = Form::binary;
    std::string contents{};
    std::vector<std::uint64_t> units{};
    std::uint64_t number = 0;  ///< 0 until it is built.
    std::string unsupported{};
};

struct Kernel {
    std::string name;
    std::uint64_t program = 0;
    std::vector<std::string> obstacles{};
    std::vector<BoundArgument> arguments{};
};

struct Objects {
    /// Never held across a call to the driver.
    std::mutex mutex;
    std::uint64_t made = 0;
    /// As each would be passed to a kernel.
    std::unordered_map<const void*, BoundArgument> handles;
    std::map<std::uintptr_t, Memory> svm;  ///< By address.
    std::unordered_map<cl_program, Program> programs;
    std::unordered_map<cl_kernel, Kernel> kernels;
};

inline Objects& objects() {
    return per_process<Objects>();
}

inline auto locked() {
    return std::scoped_lock{objects().mutex};
}

BoundArgument known_as(const void* handle);
/// For what a workload has no word for.
void note_unsupported(const void* handle, std::string what);

inline Region region_of(cl_mem memory, std::size_t offset, std::size_t bytes) {
    return known_as(memory).memory.part(offset, bytes);
}

/// The allocation that it points into; null if there is none.
Memory svm_around(const void* pointer);
Region svm_region(const void* pointer, std::size_t bytes);
/// The addresses in SVM that any eight of these bytes, aligned, are.
std::set<std::uintptr_t> pointers_into_svm(std::string_view bytes);

/// The host's copy of a whole image, without the gaps between its rows. A pitch of 0 means none.
std::string packed_pixels(const ImageShape& shape, const void* host, std::size_t row_pitch,
                          std::size_t slice_pitch);

std::shared_ptr<const Buffer> note_svm(void* start, std::size_t bytes, cl_mem_flags flags);
void forget_svm(const void* start);

/// From the arguments of clCreateProgramWithSource.
std::string joined_source(cl_uint count, const char** strings, const std::size_t* lengths);
/// Of the binaries that clGetProgramInfo has put at `value`.
std::vector<std::string> binary_names(cl_program program, void* value);
/// Writes down its log, under that number of a unit or a program.
void note_failed_build(cl_program handle, std::uint64_t number);

using CreateFromModule = cl_program (*)(cl_context, const void*, std::size_t, cl_int*);
cl_program create_from_module(CreateFromModule create, cl_context context, const void* module,
                              std::size_t bytes, cl_int* code);

/// Of an argument that an extension has set.
void note_unsupported_argument(cl_kernel kernel, cl_uint index, std::string what);

}  // namespace watch
