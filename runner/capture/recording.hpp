// What the watching library has written down of one process, as plain values.
#pragma once

#include "described/differences.hpp"
#include "model/description.hpp"
#include "model/signature.hpp"
#include "model/value.hpp"
#include "system/files.hpp"
#include "watch/protocol.hpp"

#include <cstring>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace runner {

struct Region {
    std::uint64_t buffer = 0;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;

    auto operator<=>(const Region&) const = default;
};

struct RecordedBuffer {
    std::uint64_t bytes = 0;
    std::uint64_t flags = 0;
    Storage storage = Storage::buffer;
    ImageShape image{};
    fs::path first{};  ///< Its first contents; empty for none.
    fs::path last{};   ///< Those after its last command; empty if that did not end.
    bool changed = false;
    std::string name{};
    ElementType type{Scalar::u8};
    bool is_mixed = false;  ///< It may hold floats and values of another type.
};

/// One source, module or binary, with the options that it was compiled with.
struct Unit {
    watch::Form form = watch::Form::source;
    fs::path file;
    std::string options;
    fs::path working_directory;
    TextMap headers;  ///< Given to the compiler by name: their files.

    auto operator<=>(const Unit&) const = default;
};

struct RecordedProgram {
    std::vector<Unit> units;
    bool linked = false;
    std::string link_options;
    std::vector<Signature> signatures{};
    std::set<std::string>
        binaries{};  ///< Those that it is known by, as `watch::file_name_for` names them.
};

struct RecordedArgument {
    watch::Passed passed = watch::Passed::value;
    Region region;      ///< Of local memory, only the bytes.
    std::string value;  ///< As `watch::Passed` has it.

    [[nodiscard]] bool is_memory() const { return region.buffer != 0; }
};

/// What a read should give.
struct Check {
    fs::path file;
    std::string name{};
    std::optional<ElementType> type{};  ///< The buffer's, if none.
    Tolerance tolerance{};
    Field field{};  ///< It has a name if only that field of each struct is checked.
    std::uint64_t struct_bytes = 0;
};

struct RecordedCommand {
    watch::Entry kind = watch::Entry::launch;
    Region region{};  ///< The one that is written, filled, copied to or read.
    Region source{};  ///< Of a copy.
    watch::Way way = watch::Way::call;
    fs::path file{};  ///< What is written, or was read.
    std::string pattern{};
    std::optional<Check> check{};
    std::optional<Box> box{};       ///< Of a copy that is not of one run of bytes.
    std::vector<Region> changed{};  ///< By a launch or a copy.

    std::uint64_t number = 0;
    std::uint64_t program = 0;
    std::string kernel{};
    std::vector<std::int64_t> global{};
    std::vector<std::int64_t> local{};
    std::vector<std::int64_t> offset{};
    std::vector<RecordedArgument> arguments{};

    [[nodiscard]] bool is_launch() const { return kind == watch::Entry::launch; }
    [[nodiscard]] std::vector<Region> regions() const;
};

struct SeenLaunch {
    std::string kernel;
    std::string global;
    std::string local;

    bool operator==(const SeenLaunch&) const = default;
};

struct LeftOut {
    std::uint64_t number = 0;  ///< 0 for a call that is no launch.
    std::string what;
    std::string why;
};

struct UsedDevice {
    std::string platform;
    std::string name;
    std::string library;
};

struct FailedBuild {
    RecordedProgram program;
    fs::path log;
};

struct Recording {
    fs::path folder;
    std::uint64_t launches = 0;    ///< All that the process made.
    std::vector<SeenLaunch> seen;  ///< The first of those.
    std::vector<UsedDevice> devices;
    std::vector<Region> in_use;  ///< Those that commands were given.
    std::vector<FailedBuild> failed_builds;
    std::set<std::string> edits_used;
    std::map<std::uint64_t, RecordedBuffer> buffers;
    std::map<std::uint64_t, RecordedProgram> programs;
    std::vector<RecordedCommand> commands;
    std::vector<LeftOut> left_out;
    std::string stopped;           ///< Why it ends early; "" if it does not.
    bool is_unfinished = false;    ///< Its last command was not seen to end.
    std::uint64_t unlaunched = 0;  ///< A program that was built after the last launch.

    [[nodiscard]] std::uint64_t recorded_launches() const;
    /// Null if the driver did not tell.
    [[nodiscard]] const Signature* signature(const RecordedCommand& launch) const;
    /// With `passing` unknown if the driver did not tell.
    [[nodiscard]] KernelParameter parameter(const RecordedCommand& launch, std::size_t index) const;
    /// Drops the buffers and programs that no command names.
    void drop_unused();
};

/// A struct that a journal holds as its bytes.
template <class Plain>
Plain plain_value(const std::string& bytes) {
    Plain value;
    std::memcpy(static_cast<void*>(&value), bytes.data(), std::min(bytes.size(), sizeof(value)));
    return value;
}

/// A file of a recording, however large.
std::string read_data(const fs::path& file);

}  // namespace runner
