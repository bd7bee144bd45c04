// All that the watching library and the runner have in common: how it is set up, and what it
// writes.
//
// Each watched process makes a folder with a file `journal`. That begins with the count of all
// launches, in eight bytes. Entries follow, up to a zero byte: each is a letter, then fields
// written as `LENGTH:BYTES`, then a line end. Larger data lie in files beside it, which fields
// name.
#pragma once

#include "model/images.hpp"

#include <array>
#include <cstdint>
#include <string>

namespace watch {

inline constexpr const char* library_name = "libclrunner-watch.so";
inline constexpr const char* journal_name = "journal";
/// Followed by a buffer's number, these name the files of its contents before its first command
/// and after its last. They have holes where no command has been.
inline constexpr const char* first_contents = "first-";
inline constexpr const char* last_contents = "last-";
/// Where this socket is, beside the processes' folders, it takes a `unit` entry before the build,
/// copies the headers as they are then, and answers with options that name the copies.
inline constexpr const char* header_socket = "headers.socket";

namespace variable {
inline constexpr const char* folder = "CLRUNNER_WATCH_FOLDER";
inline constexpr const char* drivers = "CLRUNNER_WATCH_DRIVERS";  ///< Libraries, one to a line.
/// The same, for a loader that ignores OCL_ICD_FILENAMES, as ocl-icd does.
inline constexpr const char* vendor_drivers = "CLRUNNER_WATCH_VENDOR_DRIVERS";
/// In the library's path, where a loader has that from OCL_ICD_VENDORS.
inline constexpr const char* mark_of_vendors = "/./";
/// If not empty, a loader that has a vendors folder of its own gets that folder's drivers instead.
inline constexpr const char* own_vendors = "CLRUNNER_WATCH_OWN_VENDORS";
inline constexpr const char* kernels = "CLRUNNER_WATCH_KERNELS";  ///< Globs, one to a line.
/// "FIRST LAST". If it is empty, the usual limits hold.
inline constexpr const char* launches = "CLRUNNER_WATCH_LAUNCHES";
/// If not empty, every call is written down as it is made, and the device is asked for nothing.
inline constexpr const char* every_call = "CLRUNNER_WATCH_CALLS";
/// If not empty, the library keeps totals as `profile_protocol.hpp` has them, and with "trace" also
/// a trace.
inline constexpr const char* profile = "CLRUNNER_WATCH_PROFILE";
/// While it keeps totals: a folder of sources, each under the name of a source or a binary that it
/// replaces. For a binary, its options are in a file of that name and `edit_options`.
inline constexpr const char* edits = "CLRUNNER_WATCH_EDITS";
}  // namespace variable

inline constexpr const char* edit_options = ".options";

/// The same for the same bytes.
inline std::string file_name_for(std::string_view bytes) {
    return std::to_string(bytes.size()) + "-" +
           std::to_string(std::hash<std::string_view>{}(bytes));
}

/// A journal grows by this much. One that is shorter had no room on the disk.
inline constexpr std::uint64_t journal_step = 1U << 20U;

inline constexpr std::uint64_t usual_launches = 1000;
inline constexpr std::uint64_t usual_bytes = 1U << 30U;
inline constexpr std::uint64_t listed_launches = 100'000;

/// With its fields. A region is three: a buffer or 0, an offset and a count of bytes. A struct is
/// one, of its bytes.
enum class Entry : char {
    unit = 'u',  ///< number, Form, file, options, working directory; a name and a file per header
    program = 'p',   ///< number, whether it was linked, the linker's options; its units
    binary = 'y',    ///< program, the name that a file of the binary which it gave would have
    failed = 'a',    ///< The unit or program that did not build, the file of its log
    buffer = 'b',    ///< number, bytes, flags, Storage, ImageShape, file of first contents or ""
    in_use = 'i',    ///< A region that a command is given
    seen = 's',      ///< Any launch: kernel, global, local
    device = 'v',    ///< Of chosen launches: platform, name, the driver's library
    launch = 'l',    ///< number, program, kernel, global, local, offset; per argument its Passed, a
                     ///< region and a text
    write = 'w',     ///< region, Way, file
    fill = 'f',      ///< region, pattern
    copy = 'c',      ///< the region to, the region from, a Box or ""
    read = 'r',      ///< region, Way, file
    expect = 'e',    ///< region, file, name, type, ulps, relative, absolute
    done = 'd',      ///< The last launch or copy has ended: the regions that it changed
    refused = 'x',   ///< The driver did not take the last launch or copy
    left_out = 'o',  ///< number, kernel or call, why
    edited = 't',    ///< The name of an edit that has replaced a program
    stop = 'z',      ///< why
    cannot_write = 'n',  ///< why
};

enum class Form : std::uint8_t { source, module, binary };
using runner::Box;
using runner::ImageShape;
using runner::SamplerState;
using runner::Storage;
enum class Passed : std::uint8_t {
    value,    ///< The text is its bytes.
    local,    ///< The region has only a count of bytes.
    buffer,   ///< All of one, of any storage.
    part,     ///< A sub-buffer.
    pointer,  ///< Into SVM. The text is the offset.
    view,     ///< An image over the region. The text is its ImageShape.
    sampler,  ///< The text is its SamplerState.
    unsupported
};
/// `found` is a change that no call which is followed accounts for.
enum class Way : std::uint8_t { call, mapping, found };

/// What a worker knows should be in a buffer.
struct Expected {
    void* buffer;  ///< A cl_mem, or a pointer into SVM.
    std::uint64_t offset;
    std::uint64_t bytes;
    const void* contents;
    const char* name;
    const char* type;
    double ulps = 0;
    double relative = 0;
    double absolute = 0;
    /// Where it is about one field of each struct.
    const char* field = "";
    std::uint64_t field_offset = 0;
    std::uint64_t field_length = 0;
    std::uint64_t struct_bytes = 0;
};

/// The library exports a function of this name that takes a `const Expected*`.
inline constexpr const char* expect_function = "clrunner_watch_expect";

}  // namespace watch
