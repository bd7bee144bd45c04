// A results folder that this process is writing.
#pragma once

#include "results/reading.hpp"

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

    void write(const char* file, const Json& json) const;
    void append(const char* file, const Json& json) const;
    /// Removes what a runner that was killed in mid-write left at the end.
    void drop_unfinished_line(const char* file, const Warn& warn) const;
    /// From the records, if any has a winner. One that has been edited is left, with a warning.
    void write_best(const Warn& warn) const;

private:
    void remove_if_unused() const noexcept;

    fs::path path_;
    Descriptor lock_;
};

/// The first of the files of a run that the folder has; "" if there is none.
std::string first_stored_file(const fs::path& folder);

}  // namespace runner
