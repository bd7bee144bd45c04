#include "results/folder.hpp"

#include "system/host.hpp"
#include "system/output.hpp"
#include "text/text.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <charconv>
#include <fstream>

namespace runner {

ResultsFolder::ResultsFolder(fs::path path) : path_{std::move(path)} {
    make_folder(path_);
    try {
        // A file of its own, since SMB refuses to read a locked file through another descriptor.
        lock_ = open_file(path_ / lock_file, O_RDWR | O_CREAT);
        open_file(path_ / records_file, O_WRONLY | O_CREAT);
    } catch (const Refusal&) {
        remove_if_unused();
        throw;
    }
    // Other errors mean a file system without locks, which must not stop the night.
    if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        throw Refusal{"another runner is writing to {}", path_.string()};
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
    // Runs of one second go by their numbers, so that of a deleted one is not given again.
    int highest = 0;
    for (const fs::path& entry : entries_of(parent)) {
        const std::string name = entry.filename();
        std::uint16_t number = 1;
        if (name.starts_with(stamp + "-"))
            std::from_chars(&name[stamp.size() + 1], name.data() + name.size(), number);
        if (name.starts_with(stamp)) highest = std::max<int>(highest, number);
    }
    for (int attempt = highest + 1;; ++attempt) {
        fs::path path = parent / (attempt == 1 ? stamp : fmt::format("{}-{}", stamp, attempt));
        if (make_folder(path)) return path;
    }
}

void ResultsFolder::write(const char* file, const Json& json) const {
    write_file(path_ / file, json_text(json, file == std::string_view{run_file} ? 2 : -1) + "\n",
               own_file);
    // New names are safe from a power cut only once their folder is.
    fsync(open_file(path_, O_RDONLY | O_DIRECTORY).get());
}

void ResultsFolder::append(const char* file, const Json& json) const {
    append_lines(path_ / file, json_text(json) + "\n");
}

void ResultsFolder::drop_unfinished_line(const char* file, const Warn& warn) const {
    const fs::path path = path_ / file;
    std::ifstream in{path, std::ios::binary};
    std::string last;
    while (std::getline(in, last) && !in.eof()) last.clear();
    if (last.empty()) return;
    if (Json::accept(last)) return append_lines(path, "\n");
    fs::resize_file(path, fs::file_size(path) - last.size());
    warn(fmt::format("{} ended in a half-written line; that will run again", path.string()));
}

void ResultsFolder::write_best(const Warn& warn) const {
    if (!is_file(path_ / trials_file)) return;
    const std::string head = "# The winner of each search.\njobs:\n";
    std::string text = head;
    LastAttempts{path_, ignore_warning}.for_each([&](const Record& record) {
        if (record.tune) text += record.tune->job;
    });
    if (text == head) return;
    if (is_file(path_ / best_file)) {
        std::string not_ours = read_file(path_ / best_file);
        for_each_record(path_, ignore_warning, [&](const StoredRecord& stored) {
            if (stored.record.tune) not_ours = replaced(not_ours, stored.record.tune->job, "");
        });
        if (not_ours != head)
            return warn(
                fmt::format("{} has been edited and is left as it is; delete it and add --resume "
                            "to have it written anew",
                            (path_ / best_file).string()));
    }
    write_file(path_ / best_file, text, own_file);
}

std::string first_stored_file(const fs::path& folder) {
    for (const char* name : stored_files) {
        if (fs::exists(folder / name) && !fs::is_empty(folder / name)) return name;
    }
    return "";
}

}  // namespace runner
