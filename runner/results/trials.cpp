#include "results/trials.hpp"

#include "text/refusal.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace runner {

std::vector<Trial> read_trials(const fs::path& folder, const Warn& warn) {
    std::vector<Trial> trials;
    if (!is_file(folder / trials_file)) return trials;
    for_each_line(
        folder, warn,
        [&](const Line& line) { trials.push_back(parse_json(line.text).get<Trial>()); },
        trials_file);
    return trials;
}

void append_trials(const fs::path& folder, std::span<const Trial> trials) {
    if (trials.empty()) return;
    const fs::path path = folder / trials_file;
    const Descriptor file = open_file(path, O_RDWR | O_CREAT | O_APPEND);
    // What a killed runner left of a line goes, and its trial runs again.
    off_t end = lseek(file.get(), 0, SEEK_END);
    for (char last = 0; end > 0 && pread(file.get(), &last, 1, end - 1) == 1 && last != '\n';)
        --end;
    std::string lines;
    for (const Trial& trial : trials) lines += json_text(trial) + "\n";
    if (ftruncate(file.get(), end) != 0 || !write_all(file.get(), lines) ||
        fdatasync(file.get()) != 0) {
        throw Refusal{"cannot write {}: {}", path.string(), system_error_text()};
    }
}

void write_best(const fs::path& folder) {
    if (!is_file(folder / trials_file)) return;
    std::string jobs;
    LastAttempts{folder, [](const std::string& /*said_elsewhere*/) {}}.for_each(
        [&](const Record& record) {
            if (record.tune) jobs += record.tune->job;
        });
    if (!jobs.empty())
        replace_file(folder / best_file, "# The winner of each search.\njobs:\n" + jobs);
}

}  // namespace runner
