#include "results/run_folders.hpp"

#include "system/output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace runner {

namespace {

/// Whether this is what a run leaves that could not write its run.json.
bool is_stub(const fs::path& folder) {
    return is_folder(folder) && std::ranges::all_of(entries_of(folder), [](const fs::path& file) {
               return file.filename() == records_file || file.filename() == lock_file ||
                      is_partial(file);
           });
}

}  // namespace

std::vector<DatedFolder> in_time_order(const std::vector<std::string>& folders, const Warn& warn) {
    std::vector<DatedFolder> runs;
    std::set<fs::path> seen;
    for (const std::string& folder : folders) {
        // A script that lists all of a history's entries names these too.
        if (fs::path{folder}.filename() == acceptance_file || is_partial(folder)) continue;
        if (is_stub(folder)) {
            warn(fmt::format("{} is passed over: its run wrote no {}", folder, run_file));
            continue;
        }
        const std::string started = read_run_file(folder).started;
        if (seen.insert(resolved_path(fs::path{folder} / run_file)).second) {
            runs.push_back({folder, started});
        }
    }
    std::ranges::stable_sort(runs, {}, &DatedFolder::started);
    return runs;
}

std::vector<DatedFolder> nights_in(const fs::path& folder, const Warn& warn) {
    std::vector<std::string> readable;
    for (const fs::path& entry : entries_of(folder)) {
        if (!is_folder(entry) || entry.filename().string().starts_with('.')) continue;
        try {
            read_run_file(entry);
            read_file_start(entry / records_file, 1);
            readable.push_back(entry);
        } catch (const Refusal& fault) {
            warn(fmt::format("{} is passed over: {}", entry.string(), fault.what()));
        }
    }
    // So that 20260101-010000-10 follows 20260101-010000-9, and a link such as `latest` its folder.
    std::ranges::stable_sort(readable, {}, [](const std::string& path) {
        return std::pair{fs::is_symlink(path), path.size()};
    });
    return in_time_order(readable, warn);
}

}  // namespace runner
