#include "system/files.hpp"

#include "model/failure.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

namespace runner {

Descriptor::~Descriptor() {
    if (number_ >= 0) close(number_);
}

ScratchFolder::ScratchFolder(const fs::path& parent) {
    std::string name =
        fs::absolute(parent.empty() ? fs::temp_directory_path() : parent) / "clrunner-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
        throw Refusal{"cannot make the folder {}: {}", name, system_error_text()};
    path_ = name;
}

ScratchFolder::~ScratchFolder() {
    std::error_code left_behind;
    fs::remove_all(path_, left_behind);
}

std::string system_error_text() {
    return std::generic_category().message(errno);
}

Descriptor open_file(const fs::path& path, int flags) {
    Descriptor file{open(path.c_str(), flags | O_CLOEXEC, 0666)};
    if (!file) throw Refusal{"cannot open {}: {}", path.string(), system_error_text()};
    return file;
}

std::string read_file_start(const fs::path& path, std::uint64_t limit) {
    const Descriptor file = open_file(path, O_RDONLY);
    std::string bytes;
    std::array<char, 65536> piece{};
    while (bytes.size() < limit) {
        const ssize_t got =
            read(file.get(), piece.data(), std::min(piece.size(), limit - bytes.size()));
        if (got == 0) break;
        if (got > 0) {
            bytes.append(piece.data(), static_cast<std::size_t>(got));
        } else if (errno != EINTR) {
            throw Refusal{"cannot read {}: {}", path.string(), system_error_text()};
        }
    }
    return bytes;
}

std::string read_file(const fs::path& path, std::uint64_t limit) {
    std::string bytes = read_file_start(path, limit + 1);
    if (bytes.size() > limit) {
        throw Refusal{"{} is larger than the limit of {}", path.string(), bytes_text(limit)};
    }
    return bytes;
}

std::string line_after(const fs::path& file, std::string_view key) {
    std::ifstream in{file};
    for (std::string line; std::getline(in, line);) {
        if (line.starts_with(key)) return trimmed(line.substr(key.size()));
    }
    return "";
}

void occupy_standard_descriptors() {
    for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(number, F_GETFD) < 0) open("/dev/null", O_RDWR);
    }
}

bool write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
    return true;
}

void read_file_part(const fs::path& path, std::uint64_t offset, std::span<std::byte> to) {
    std::ifstream in{path, std::ios::binary};
    in.seekg(static_cast<std::streamoff>(offset));
    if (!in.read(reinterpret_cast<char*>(to.data()), std::ssize(to))) {
        throw Refusal{"cannot read {} bytes from {}", to.size(), path.string()};
    }
}

std::set<fs::path> entries_of(const fs::path& folder) {
    std::error_code unreadable;
    const fs::directory_iterator entries{folder, unreadable};
    return {begin(entries), end(entries)};
}

fs::path resolved_path(const fs::path& path) {
    std::error_code unreadable;
    const fs::path absolute = fs::absolute(path);
    const fs::path resolved = fs::weakly_canonical(absolute, unreadable);
    return unreadable ? absolute.lexically_normal() : resolved;
}

bool is_folder(const fs::path& path) {
    std::error_code unreadable;
    return fs::is_directory(path, unreadable);
}

bool is_file(const fs::path& path) {
    std::error_code unreadable;
    return fs::is_regular_file(path, unreadable);
}

}  // namespace runner
