// The one way to write a file: whole or not at all, and never over what someone else has written.
#pragma once

#include "system/files.hpp"
#include "text/refusal.hpp"

namespace runner {

/// The disk is full, say, or a file is in the way. No case is to blame.
class WriteFailure : public Refusal {
public:
    using Refusal::Refusal;
};

/// For a path that the user has named: whether the file that is there is an earlier output. One
/// that is empty, or already has the new bytes, is never in the way.
using MayReplace = std::function<bool(const fs::path&)>;
/// For the runner's own files, in a folder that is its own.
inline const MayReplace own_file{};
inline bool no_file(const fs::path& /*path*/) {
    return false;
}

/// Takes the place of `path` on `commit`, and else leaves nothing behind.
class OutputFile {
public:
    OutputFile(fs::path path, MayReplace may_replace);
    /// For data, which have no mark of their own. The user's cache notes what was saved where, and
    /// only that is replaced.
    explicit OutputFile(fs::path path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    [[nodiscard]] const fs::path& path() const { return path_; }
    void write_at(std::uint64_t offset, std::string_view bytes);
    void commit();

private:
    fs::path path_;
    MayReplace may_replace_;
    bool is_data_ = false;
    fs::path partial_;
    Descriptor file_;
};

void write_file(const fs::path& path, std::string_view bytes, const MayReplace& may_replace);

/// The lines are on disk, whole, when this returns; if it throws, none of them is.
void append_lines(const fs::path& path, std::string_view lines);

/// Whether it was not there before.
bool make_folder(const fs::path& path);

/// Files that appear in a folder together, or not at all.
class OutputFolder {
public:
    explicit OutputFolder(fs::path path);
    OutputFolder(const OutputFolder&) = delete;
    OutputFolder& operator=(const OutputFolder&) = delete;
    ~OutputFolder();

    /// Where to write them. Names that begin with a dot are scratch space.
    [[nodiscard]] const fs::path& draft() const { return draft_; }
    void commit() const;

private:
    fs::path path_;
    bool is_new_;
    fs::path draft_;
};

/// Whether this is what a killed runner has left of an output.
bool is_partial(const fs::path& path);

/// The same for all names and links of one file, whether or not it exists yet.
std::string file_identity(const fs::path& path);

/// The user's cache, for what the runner can do without. "" if it has no such entry.
std::string read_cache(const fs::path& name);
void write_cache(const fs::path& name, std::string_view text);

}  // namespace runner
