#include "results/folder.hpp"

#include "model/error.hpp"
#include "system/host.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

namespace runner {
namespace {

/// Whether it made the folder.
bool make_folder(const fs::path& path) {
    std::error_code error;
    const bool made = fs::create_directories(path, error);
    if (error) throw Refusal{"cannot make the folder {}: {}", path.string(), error.message()};
    return made;
}

}  // namespace

ResultsFolder::ResultsFolder(fs::path path) : path_{std::move(path)} {
    make_folder(path_);
    try {
        // A file of its own, since SMB refuses to read a locked file through another descriptor.
        lock_ = open_file(path_ / lock_file, O_RDWR | O_CREAT);
        records_ = open_file(path_ / records_file, O_RDWR | O_CREAT | O_APPEND);
    } catch (const Refusal&) {
        remove_if_unused();
        throw;
    }
    // Other errors mean a file system without locks, which must not stop the night.
    if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw Refusal{"another runner is writing to {}", path_.string()};
    }
}

void ResultsFolder::remove_if_unused() const noexcept {
    std::error_code ignored;
    const bool has_records =
        is_file(path_ / records_file) && !fs::is_empty(path_ / records_file, ignored);
    if (has_records || fs::exists(path_ / run_file, ignored)) return;
    fs::remove(path_ / records_file, ignored);
    fs::remove(path_ / lock_file, ignored);
    rmdir(path_.c_str());
}

fs::path ResultsFolder::make_fresh(const fs::path& parent) {
    const std::string stamp = utc_now("%Y%m%d-%H%M%S");
    for (int attempt = 1;; ++attempt) {
        fs::path path = parent / (attempt == 1 ? stamp : fmt::format("{}-{}", stamp, attempt));
        if (make_folder(path)) return path;
    }
}

bool ResultsFolder::has_run() const {
    return fs::exists(path_ / run_file) || lseek(records_.get(), 0, SEEK_END) > 0;
}

void ResultsFolder::write_run_file(const RunInfo& info) const {
    replace_file(path_ / run_file, json_text(info, 2) + "\n");
    // New names are safe from a power cut only once their folder is.
    fsync(open_file(path_, O_RDONLY | O_DIRECTORY).get());
}

void ResultsFolder::drop_unfinished_line(const Warn& warn) {
    const off_t size = lseek(records_.get(), 0, SEEK_END);
    std::string tail;
    off_t start = size;
    while (start > 0 && tail.find('\n') == std::string::npos) {
        std::string piece(static_cast<std::size_t>(std::min<off_t>(start, 65536)), '\0');
        start -= static_cast<off_t>(piece.size());
        if (pread(records_.get(), piece.data(), piece.size(), start) < 0) refuse_write();
        tail.insert(0, piece);
    }
    tail.erase(0, tail.rfind('\n') + 1);
    if (tail.empty()) return;
    if (Json::accept(tail)) return append_lines("\n");
    if (ftruncate(records_.get(), size - static_cast<off_t>(tail.size())) != 0) refuse_write();
    warn(fmt::format("{} ended in a half-written line; its case will run again",
                     (path_ / records_file).string()));
}

void ResultsFolder::append_lines(const std::string& lines) {
    const off_t before = lseek(records_.get(), 0, SEEK_END);
    if (write_all(records_.get(), lines) && fdatasync(records_.get()) == 0) return;
    const int cause = errno;
    // If this fails too, the next resume drops the half-written line.
    [[maybe_unused]] const int undone = ftruncate(records_.get(), before);
    errno = cause;
    refuse_write();
}

void ResultsFolder::append(const Record& record) {
    append_lines(json_text(record) + "\n");
}

void ResultsFolder::refuse_write() const {
    throw Refusal{"cannot write {}: {}", (path_ / records_file).string(), system_error_text()};
}

}  // namespace runner
