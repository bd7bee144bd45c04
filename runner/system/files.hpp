// Reading files, with errors that name the file and the cause.
#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace runner {

namespace fs = std::filesystem;

/// Owns a file descriptor.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_{number} {}
    Descriptor(Descriptor&& other) noexcept : number_{std::exchange(other.number_, -1)} {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor();

    [[nodiscard]] int get() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_ = -1;
};

/// A temporary folder, which goes with all that is in it.
class ScratchFolder {
public:
    /// Without a parent, it lies where the system keeps temporary files.
    explicit ScratchFolder(const fs::path& parent = {});
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    fs::path path_;
};

/// The text of `errno`.
std::string system_error_text();

Descriptor open_file(const fs::path& path, int flags);

/// At most the first `limit` bytes.
std::string read_file_start(const fs::path& path, std::uint64_t limit);

/// Refuses a file of more than `limit` bytes.
std::string read_file(const fs::path& path, std::uint64_t limit = std::uint64_t{1} << 28U);

/// The rest of the file's first line that begins with `key`; "" if there is none.
std::string line_after(const fs::path& file, std::string_view key);

/// Opens /dev/null as each of standard input, output and error that is closed, or the next file to
/// be opened would take its place.
void occupy_standard_descriptors();

/// False, with `errno` set, if not everything could be written.
bool write_all(int descriptor, std::string_view bytes);

/// Fills `to` from that offset on.
void read_file_part(const fs::path& path, std::uint64_t offset, std::span<std::byte> to);

/// In the order of their names; none if the folder cannot be read.
std::set<fs::path> entries_of(const fs::path& folder);

/// Absolute, with links resolved as far as the path exists.
fs::path resolved_path(const fs::path& path);

/// Unlike `fs::is_regular_file`, false and no exception where the path cannot be looked at.
bool is_file(const fs::path& path);
bool is_folder(const fs::path& path);

}  // namespace runner
