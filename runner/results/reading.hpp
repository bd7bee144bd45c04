// The one reader of results folders, of any format up to this release's.
#pragma once

#include "json/json.hpp"
#include "system/files.hpp"

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

namespace runner {

/// Hands the file's JSON to `use`. Refuses a newer format, and a file that `use` finds damaged.
void read_stored(const fs::path& file, const std::function<void(Json&)>& use);

/// Refuses a folder without a run.json.
RunInfo read_run_file(const fs::path& folder);

/// A line of results.jsonl.
struct StoredRecord {
    Record record;
    Json json;  ///< With any field that a later release has added.
    std::streamoff offset = 0;
};

/// Samples are most of a record.
enum class Samples : std::uint8_t { kept, dropped };

/// Every attempt. A damaged line goes to `warn`, and the rest are still read.
void for_each_record(const fs::path& folder, const Warn& warn,
                     const std::function<void(StoredRecord&)>& visit,
                     Samples samples = Samples::kept);

/// Of two lines on one trial, the later counts. None if the folder has no such file.
std::vector<Trial> read_trials(const fs::path& folder, const Warn& warn);

/// Each case's last attempt, device by device, without holding the records in memory.
class LastAttempts {
public:
    LastAttempts(const fs::path& folder, const Warn& warn);
    void for_each(const std::function<void(const Record&)>& visit) const;

private:
    fs::path file_;
    std::vector<std::pair<std::streamoff, std::string>> lines_;  ///< With any earlier failure.
};

/// A results folder in memory.
struct Run {
    std::string folder;
    RunInfo info;
    std::vector<Record> records;  ///< Each case's last attempt, in the order of first attempts.
    /// By id, the attempts before the last that passed too, as `--baseline` leaves them.
    std::unordered_map<std::string, std::vector<Record>> earlier_passes{};

    /// Cases that have no result, and that run.json does not list as not run.
    std::uint64_t unlisted_gaps = 0;
};

Run read_run(const fs::path& folder, const Warn& warn, Samples samples = Samples::kept);

}  // namespace runner
