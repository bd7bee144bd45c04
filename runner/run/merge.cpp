#include "run/merge.hpp"

#include "judge/judgement.hpp"
#include "model/failure.hpp"
#include "results/folder.hpp"
#include "results/same_run.hpp"
#include "system/output.hpp"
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
                        [&](const StoredRecord& stored) { ids.insert(stored.record.id); });
        const auto lacks = [&](const std::string& id) { return !ids.contains(id); };
        if (info.shard->cases_in_run < whole.cases_in_run) {
            gaps.push_back(
                fmt::format("{} ({}) ran without a driver, which failed", title, folder));
        } else if (ids.size() < info.cases || std::ranges::any_of(info.not_run, lacks)) {
            gaps.push_back(fmt::format("{} ({}) is unfinished, with {} of {} cases", title, folder,
                                       ids.size(), info.cases));
        } else if (info.criteria &&
                   (!info.judgement || info.judgement->exit_code >= exit_by_signal)) {
            gaps.push_back(fmt::format("{} ({}) was stopped before it was judged", title, folder));
        }
    }
    return gaps;
}

/// What differs between nodes is kept under `shards`.
RunInfo merged_run_file(const Parts& parts, const std::vector<std::string>& gaps) {
    RunInfo info = fullest(parts).info;
    info.cases = info.shard->cases_in_run;
    info.shard.reset();
    info.judgement.reset();
    info.complete = gaps.empty();
    info.gaps = gaps;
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

/// Every attempt is copied, with any field that a later release has added.
void copy_results(const Parts& parts, const ResultsFolder& to, const Warn& warn) {
    std::optional<Comparison> joined;
    for (const auto& [index, part] : parts) {
        std::string lines;
        for_each_record(part.folder, ignore_warning, [&](const StoredRecord& stored) {
            lines += json_text(stored.json) + "\n";
        });
        append_lines(to.path() / records_file, std::exchange(lines, ""));
        for (const Trial& trial : read_trials(part.folder, warn)) lines += json_text(trial) + "\n";
        if (!lines.empty()) append_lines(to.path() / trials_file, lines);

        const std::optional<Comparison> own = read_comparison(part.folder);
        if (!own) continue;
        if (!joined) joined.emplace().threshold_percent = own->threshold_percent;
        joined->cases_in_both += own->cases_in_both;
        std::ranges::copy(own->phases, std::back_inserter(joined->phases));
        std::ranges::copy(own->changes, std::back_inserter(joined->changes));
        std::ranges::copy_if(own->environment, std::back_inserter(joined->environment),
                             [&](const std::string& line) {
                                 return std::ranges::count(joined->environment, line) == 0;
                             });
    }
    if (joined) to.write(comparison_file, comparison_json(*joined));
    to.write_best(warn);
}

}  // namespace

void merge_shards(const std::vector<std::string>& shards, const fs::path& out, bool allow_gaps,
                  const Warn& warn) {
    const Parts parts = read_parts(shards, warn);
    for (const auto& [index, part] : parts) check_same_run(fullest(parts), part, warn);
    const std::vector<std::string> gaps = find_gaps(parts, warn);
    if (!gaps.empty() && !allow_gaps)
        throw Refusal{"{}; --partial joins what there is", joined(gaps, "; ")};
    if (const std::string found = first_stored_file(out); !found.empty())
        throw Refusal{"{} already holds results, or at least a {}", out.string(), found};

    const OutputFolder output{out};
    {
        const ResultsFolder folder{output.draft()};
        copy_results(parts, folder, warn);
        RunInfo info = merged_run_file(parts, gaps);
        Tally tally;
        LastAttempts{folder.path(), warn}.for_each(
            [&](const Record& record) { tally.add(record); });
        tally.not_run = info.cases - std::min(info.cases, tally.total);
        info.judgement = judge(findings_of(info, tally), tally);
        folder.write(run_file, info);
    }
    output.commit();
}

}  // namespace runner
