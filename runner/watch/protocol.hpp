// All that the watching library and the runner have in common: how it is set up, and what it
// writes.
//
// Each watched process makes a folder with a file `journal`. That begins with the count of all
// launches, in eight bytes. Entries follow, up to a zero byte: each is a letter, then fields
// written as `LENGTH:BYTES`, then a line end. Larger data lie in files beside it, which fields
// name.
#pragma once

#include <cstdint>

namespace watch {

inline constexpr const char* library_name = "libclrunner-watch.so";
inline constexpr const char* journal_name = "journal";
/// Followed by a buffer's number, this names the file of its contents after its last command.
inline constexpr const char* last_contents = "last-";

namespace variable {
inline constexpr const char* folder = "CLRUNNER_WATCH_FOLDER";
inline constexpr const char* drivers = "CLRUNNER_WATCH_DRIVERS";  ///< Libraries, one to a line.
inline constexpr const char* kernel = "CLRUNNER_WATCH_KERNEL";
/// "FIRST LAST". If it is empty, the usual limits hold.
inline constexpr const char* launches = "CLRUNNER_WATCH_LAUNCHES";
/// If not empty, every call is written down as it is made, and the device is asked for nothing.
inline constexpr const char* every_call = "CLRUNNER_WATCH_CALLS";
}  // namespace variable

/// A journal grows by this much. One that is shorter had no room on the disk.
inline constexpr std::uint64_t journal_step = 1U << 20U;

inline constexpr std::uint64_t usual_launches = 1000;
inline constexpr std::uint64_t usual_bytes = 1U << 30U;
inline constexpr std::uint64_t listed_launches = 100'000;

/// With its fields. A region is three: a buffer, an offset and a count of bytes.
enum class Entry : char {
    unit = 'u',  ///< number, Form, file, options, working directory; a name and a file per header
    program = 'p',  ///< number, whether it was linked, the linker's options; its units
    buffer = 'b',   ///< number, bytes, flags, the file of its first contents or ""
    seen = 's',     ///< Any launch: kernel, global, local
    device = 'v',   ///< Of the chosen launches: platform, name
    launch = 'l',   ///< number, program, kernel, global, local, offset; per argument its Passed and
                    ///< a region, a count or a value
    write = 'w',    ///< region, Way, file
    fill = 'f',     ///< region, pattern
    copy = 'c',     ///< the region to, the region from
    read = 'r',     ///< region, Way, file
    expect = 'e',   ///< region, file, name, type, ulps, relative, absolute
    done = 'd',     ///< The last launch or copy has ended: the buffers that it changed
    refused = 'x',  ///< The driver did not take the last launch or copy
    left_out = 'o',      ///< number, kernel or call, why
    stop = 'z',          ///< why
    cannot_write = 'n',  ///< why
};

enum class Form : std::uint8_t { source, module, binary };
enum class Passed : std::uint8_t { value, local, buffer, part, unsupported };
/// `found` is a change that no call which is followed accounts for.
enum class Way : std::uint8_t { call, mapping, found };

/// What a worker knows should be in a buffer.
struct Expected {
    void* buffer;  ///< A cl_mem.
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
