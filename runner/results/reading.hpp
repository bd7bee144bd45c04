// Reads results folders, of any format up to this release's.
#pragma once

#include "json/json.hpp"
#include "system/files.hpp"

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

namespace runner {

inline constexpr const char* run_file = "run.json";
inline constexpr const char* records_file = "results.jsonl";
inline constexpr const char* lock_file = ".lock";

using Warn = std::function<void(const std::string&)>;

/// The folder's run.json. Refuses a folder without one, and a newer format.
RunInfo read_run_file(const fs::path& folder);

/// Whether this is what a run leaves that could not write its run.json.
bool is_stub(const fs::path& folder);

/// Refuses a format that is newer than this release's.
void check_format(const Json& format, const std::string& where);

struct Line {
    std::string text;
    std::string place;  ///< file:number
    std::streamoff offset = 0;
};

/// Calls `parse` for each line of results.jsonl. If that throws anything but a `Refusal`, the line
/// goes to `warn` as damaged, and the rest are still read.
void for_each_line(const fs::path& folder, const Warn& warn,
                   const std::function<void(Line&)>& parse, const char* file = records_file);

using RecordVisitor = std::function<void(Record&&, const Line&)>;

void for_each_record(const fs::path& folder, const Warn& warn, const RecordVisitor& visit);

/// Each case's last attempt, device by device, without holding the records in memory.
class LastAttempts {
public:
    LastAttempts(const fs::path& folder, const Warn& warn);
    void for_each(const std::function<void(const Record&)>& visit) const;

private:
    fs::path file_;
    std::vector<std::streamoff> offsets_;
    std::map<std::streamoff, std::string> earlier_failures_;
};

struct Run {
    std::string folder;
    RunInfo info;
    std::vector<Record> records;  ///< Each case's last attempt, in the order of first attempts.
    /// By id, the attempts before the last that passed too, as `--baseline` leaves them.
    std::unordered_map<std::string, std::vector<Record>> earlier_passes{};

    /// Cases that have no result, and that run.json does not list as not run.
    std::uint64_t unlisted_gaps = 0;
};

/// Samples are most of a record.
enum class Samples : std::uint8_t { kept, dropped };
void drop_samples(std::string& line);

/// On all cores.
Run read_run(const fs::path& folder, const Warn& warn, Samples samples = Samples::kept);

}  // namespace runner
