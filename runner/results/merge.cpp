#include "results/merge.hpp"

#include "model/error.hpp"
#include "results/folder.hpp"
#include "results/same_run.hpp"
#include "results/trials.hpp"
#include "text/text.hpp"

#include <map>
#include <set>

namespace runner {
namespace {

struct Part {
    std::string folder;
    RunInfo info;
};

using Parts = std::map<std::uint64_t, Part>;

void check_same_run(const Part& first, const Part& other, const Warn& warn) {
    const RunChanges changes = changes_between(first.info, other.info);
    if (!changes.work.empty()) {
        throw Refusal{"{} is from another config, or other files, than {}: {}", other.folder,
                      first.folder, changes.work.front()};
    }
    if (first.info.shard->count != other.info.shard->count) {
        throw Refusal{"{} is one of {} shards, but {} is one of {}", other.folder,
                      other.info.shard->count, first.folder, first.info.shard->count};
    }
    for (const std::string& change : changes.machine) {
        warn(fmt::format("from {} to {}, {}", first.folder, other.folder, change));
    }
}

Parts read_parts(const std::vector<std::string>& folders, const Warn& warn) {
    Parts parts;
    for (const std::string& folder : folders) {
        // A task that died before it began leaves none; it is then named as a missing shard.
        if (!is_file(fs::path{folder} / run_file)) {
            warn(folder + " holds no results");
            continue;
        }
        Part part{folder, read_run_file(folder)};
        if (!part.info.shard)
            throw Refusal{"{} is not a shard: it was not run with --shard", folder};
        const std::uint64_t index = part.info.shard->index;
        if (const auto [other, fresh] = parts.emplace(index, std::move(part)); !fresh) {
            throw Refusal{"{} and {} are both shard {}", other->second.folder, folder, index};
        }
    }
    if (parts.empty()) throw Refusal{"there is no shard to merge"};
    return parts;
}

/// The first of those that saw the whole run, which a shard with a failed driver did not.
const Part& fullest(const Parts& parts) {
    return std::ranges::max_element(
               parts, {}, [](const auto& entry) { return entry.second.info.shard->cases_in_run; })
        ->second;
}

std::vector<std::string> find_gaps(const Parts& parts, const Warn& warn) {
    std::vector<std::string> gaps;
    const Shard& whole = *fullest(parts).info.shard;
    for (std::uint64_t index = 1; index <= whole.count; ++index) {
        const std::string title = fmt::format("shard {}/{}", index, whole.count);
        if (!parts.contains(index)) {
            gaps.push_back(title + " is missing");
            continue;
        }
        const auto& [folder, info] = parts.at(index);
        std::set<std::string> ids;
        for_each_record(folder, warn,
                        [&](const Record& record, const auto& /*line*/) { ids.insert(record.id); });
        const auto lacks = [&](const std::string& id) { return !ids.contains(id); };
        if (info.shard->cases_in_run < whole.cases_in_run) {
            gaps.push_back(
                fmt::format("{} ({}) ran without a driver, which failed", title, folder));
        } else if (ids.size() < info.cases || std::ranges::any_of(info.not_run, lacks)) {
            gaps.push_back(fmt::format("{} ({}) is unfinished, with {} of {} cases", title, folder,
                                       ids.size(), info.cases));
        }
    }
    return gaps;
}

/// What differs between nodes is kept under `shards`.
RunInfo merged_run_file(const Parts& parts, const Merged& merged) {
    RunInfo info = fullest(parts).info;
    info.cases = info.shard->cases_in_run;
    info.shard.reset();
    info.judgement.reset();
    info.complete = merged.gaps.empty();
    info.gaps = merged.gaps;
    info.driver_failures.clear();
    info.not_run.clear();
    for (const auto& [index, part] : parts) {
        RunInfo& own = info.shards.emplace_back(part.info);
        own.config = {};
        info.started = std::min(info.started, own.started);
        std::ranges::copy(own.driver_failures, std::back_inserter(info.driver_failures));
        std::ranges::move(std::exchange(own.not_run, {}), std::back_inserter(info.not_run));
    }
    return info;
}

}  // namespace

Merged merge_shards(const std::vector<std::string>& shards, const fs::path& out, bool allow_gaps,
                    const Warn& warn) {
    const Parts found = read_parts(shards, warn);
    for (const auto& [index, part] : found) check_same_run(fullest(found), part, warn);
    Merged merged{find_gaps(found, warn)};
    if (!merged.gaps.empty() && !allow_gaps) {
        throw Refusal{"{}; --partial joins what there is", joined(merged.gaps, "; ")};
    }
    const RunInfo info = merged_run_file(found, merged);
    merged.lacks_driver = !info.driver_failures.empty();

    ResultsFolder folder{out};
    if (folder.has_run()) throw Refusal{"{} already holds results", out.string()};
    for (const auto& [index, shard] : found) {
        // Lines are copied as they are, with every attempt and any field added since.
        std::string lines;
        for_each_record(
            shard.folder, [](const std::string& /*said_before*/) {},
            [&](const Record& /*record*/, const Line& line) { lines.append(line.text) += '\n'; });
        folder.append_lines(lines);
        append_trials(out, read_trials(shard.folder, warn));
    }
    write_best(out);
    folder.write_run_file(info);
    return merged;
}

}  // namespace runner
