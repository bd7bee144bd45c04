#include "system/output.hpp"

#include "model/run_info.hpp"
#include "system/digest.hpp"
#include "system/host.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>
#include <algorithm>
#include <fstream>
#include <random>

namespace runner {
namespace {

[[noreturn]] void refuse_write(const fs::path& path) {
    throw WriteFailure{"cannot write {}: {}", path.string(), system_error_text()};
}

/// Others may write to the folder, and nodes that share it have the same process ids.
fs::path partial_in(const fs::path& folder) {
    return folder / fmt::format(".clrunner-{:x}.partial", std::random_device{}());
}

bool is_in_the_way(const fs::path& path) {
    return fs::exists(path) && !fs::is_empty(path);
}

/// Far faster than a `Digest`, since outputs may have gigabytes.
std::string content_hash(const fs::path& path) {
    std::ifstream in{path, std::ios::binary};
    std::vector<char> piece(1U << 20U);
    std::uint64_t hash = 0;
    while (in.read(piece.data(), std::ssize(piece)).gcount() > 0)
        hash = XXH3_64bits_withSeed(piece.data(), static_cast<std::size_t>(in.gcount()), hash);
    return std::to_string(hash);
}

fs::path saved_entry(const fs::path& path) {
    return "saved/" + digest_of(resolved_path(path).string());
}

void refuse_stored_name(const fs::path& path) {
    const fs::path target = resolved_path(path);
    const bool of_a_run = std::ranges::count(stored_files, target.filename()) > 0 &&
                          is_file(target.parent_path() / records_file);
    if (of_a_run || target.filename() == acceptance_file)
        throw WriteFailure{"{} would replace stored results", path.string()};
}

fs::path cache_folder() {
    const std::string chosen = environment("XDG_CACHE_HOME");
    return fs::path{chosen.empty() ? environment("HOME") + "/.cache" : chosen} / "clrunner";
}

}  // namespace

OutputFile::OutputFile(fs::path path, MayReplace may_replace)
    : path_{std::move(path)},
      may_replace_{std::move(may_replace)},
      partial_{partial_in(resolved_path(path_).parent_path())} {
    if (may_replace_) refuse_stored_name(path_);
    file_ = Descriptor{open(partial_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
    if (!file_) refuse_write(path_);
    if (struct stat before{}; stat(path_.c_str(), &before) == 0)
        fchmod(file_.get(), before.st_mode);
}

OutputFile::OutputFile(fs::path path)
    : OutputFile{std::move(path), [](const fs::path& earlier) {
                     return read_cache(saved_entry(earlier)) == content_hash(earlier);
                 }} {
    is_data_ = true;
}

OutputFile::~OutputFile() {
    if (file_) unlink(partial_.c_str());
}

void OutputFile::write_at(std::uint64_t offset, std::string_view bytes) {
    if (lseek(file_.get(), static_cast<off_t>(offset), SEEK_SET) < 0 ||
        !write_all(file_.get(), bytes))
        refuse_write(path_);
}

void OutputFile::commit() {
    const fs::path target = resolved_path(path_);
    if (may_replace_ && is_in_the_way(target) && !may_replace_(target) &&
        content_hash(target) != content_hash(partial_)) {
        throw WriteFailure{
            "{} exists, and is not known as an earlier output of this kind; it is left as it is. "
            "Delete it, or name another file",
            path_.string()};
    }
    if (fdatasync(file_.get()) != 0 || rename(partial_.c_str(), target.c_str()) != 0)
        refuse_write(path_);
    file_ = {};
    if (is_data_) write_cache(saved_entry(target), content_hash(target));
}

void write_file(const fs::path& path, std::string_view bytes, const MayReplace& may_replace) {
    // A rename would put a file in the place of a pipe or a device, such as /dev/stdout.
    if (struct stat before{}; stat(path.c_str(), &before) == 0 && !S_ISREG(before.st_mode)) {
        if (!write_all(open_file(path, O_WRONLY).get(), bytes)) refuse_write(path);
        return;
    }
    OutputFile file{path, may_replace};
    file.write_at(0, bytes);
    file.commit();
}

void append_lines(const fs::path& path, std::string_view lines) {
    const Descriptor file = open_file(path, O_WRONLY | O_CREAT | O_APPEND);
    const off_t before = lseek(file.get(), 0, SEEK_END);
    if (write_all(file.get(), lines) && fdatasync(file.get()) == 0) return;
    const int cause = errno;
    // If this fails too, the next resume drops the half-written line.
    [[maybe_unused]] const int undone = ftruncate(file.get(), before);
    errno = cause;
    refuse_write(path);
}

bool make_folder(const fs::path& path) {
    std::error_code error;
    const bool made = fs::create_directories(path, error);
    if (error) throw WriteFailure{"cannot make the folder {}: {}", path.string(), error.message()};
    return made;
}

OutputFolder::OutputFolder(fs::path path)
    : path_{std::move(path)}, is_new_{make_folder(path_)}, draft_{partial_in(fs::absolute(path_))} {
    make_folder(draft_);
}

OutputFolder::~OutputFolder() {
    std::error_code ignored;
    fs::remove_all(draft_, ignored);
    if (is_new_) rmdir(path_.c_str());
}

void OutputFolder::commit() const {
    std::set<fs::path> entries = entries_of(draft_);
    std::erase_if(entries,
                  [](const fs::path& entry) { return entry.filename().string()[0] == '.'; });
    for (const fs::path& entry : entries) {
        if (const fs::path target = path_ / entry.filename(); is_in_the_way(target))
            throw WriteFailure{"{} already exists; nothing was written", target.string()};
    }
    for (const fs::path& entry : entries) fs::rename(entry, path_ / entry.filename());
}

bool is_partial(const fs::path& path) {
    return path.filename().string().starts_with(".clrunner-") && path.extension() == ".partial";
}

std::string file_identity(const fs::path& path) {
    struct stat facts{};
    if (stat(path.c_str(), &facts) != 0) return resolved_path(path);
    return fmt::format("{}:{}", facts.st_dev, facts.st_ino);
}

std::string read_cache(const fs::path& name) {
    std::ifstream in{cache_folder() / name, std::ios::binary};
    return {std::istreambuf_iterator{in}, {}};
}

void write_cache(const fs::path& name, std::string_view text) {
    try {
        make_folder((cache_folder() / name).parent_path());
        write_file(cache_folder() / name, text, own_file);
    } catch (const Refusal&) {
        return;
    }
}

}  // namespace runner
