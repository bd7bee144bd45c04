// A results folder that this process is writing.
#pragma once

#include "results/reading.hpp"

#include <string>

namespace runner {

class ResultsFolder {
public:
    /// Makes the folder if need be and locks it. Refuses one that another runner holds.
    explicit ResultsFolder(fs::path path);
    ResultsFolder(const ResultsFolder&) = delete;
    ResultsFolder& operator=(const ResultsFolder&) = delete;
    /// Leaves no folder behind in which nothing could be stored.
    ~ResultsFolder() { remove_if_unused(); }

    /// A folder under `parent` that no other run has, named after the time.
    static fs::path make_fresh(const fs::path& parent);

    [[nodiscard]] const fs::path& path() const { return path_; }
    [[nodiscard]] bool has_run() const;

    void write_run_file(const RunInfo& info) const;

    /// Removes what a runner that was killed in mid-write left at the end.
    void drop_unfinished_line(const Warn& warn);

    /// The lines are on disk, whole, when this returns; if it throws, none of them is.
    void append_lines(const std::string& lines);
    void append(const Record& record);

private:
    [[noreturn]] void refuse_write() const;
    void remove_if_unused() const noexcept;

    fs::path path_;
    Descriptor lock_;
    Descriptor records_;
};

}  // namespace runner
