#include "results/merge.hpp"

#include "model/error.hpp"
#include "results/folder.hpp"
#include "text/text.hpp"

#include <map>
#include <set>

namespace runner {
namespace {

struct Shard {
    std::string folder;
    Json info;
};

std::uint64_t shard_fact(const Shard& shard, const char* key) {
    if (!shard.info.contains("shard")) {
        throw Refusal{"{} is not a shard: it was not run with --shard", shard.folder};
    }
    return shard.info.at("shard").at(key);
}

void check_same_run(const Shard& first, const Shard& other) {
    const auto differs = [&](const char* key) { return first.info.at(key) != other.info.at(key); };
    if (differs("config_digest")) {
        throw Refusal{"{} is from another config, or another set of devices, than {}", other.folder,
                      first.folder};
    }
    if (differs("plugin_digests")) {
        throw Refusal{"{} ran other builds of the plugins than {}", other.folder, first.folder};
    }
    if (shard_fact(first, "count") != shard_fact(other, "count")) {
        throw Refusal{"{} is one of {} shards, but {} is one of {}", other.folder,
                      shard_fact(other, "count"), first.folder, shard_fact(first, "count")};
    }
}

std::map<std::uint64_t, Shard> read_shards(const std::vector<std::string>& folders,
                                           const Warn& warn) {
    std::map<std::uint64_t, Shard> shards;
    for (const std::string& folder : folders) {
        // A task that died before it began leaves none; it is then named as a missing shard.
        if (!is_file(fs::path{folder} / run_file)) {
            warn(folder + " holds no results");
            continue;
        }
        Shard shard{folder, read_run_file(folder)};
        const std::uint64_t index = shard_fact(shard, "index");
        if (!shards.empty()) check_same_run(shards.begin()->second, shard);
        if (const auto [other, fresh] = shards.emplace(index, std::move(shard)); !fresh) {
            throw Refusal{"{} and {} are both shard {}", other->second.folder, folder, index};
        }
    }
    if (shards.empty()) throw Refusal{"there is no shard to merge"};
    return shards;
}

std::vector<std::string> find_gaps(const std::map<std::uint64_t, Shard>& shards, const Warn& warn) {
    std::vector<std::string> gaps;
    const std::uint64_t count = shard_fact(shards.begin()->second, "count");
    for (std::uint64_t index = 1; index <= count; ++index) {
        const auto shard = shards.find(index);
        if (shard == shards.end()) {
            gaps.push_back(fmt::format("shard {}/{} is missing", index, count));
            continue;
        }
        std::set<std::string> ids;
        for_each_record(shard->second.folder, warn,
                        [&](const Record& record, const auto& /*line*/) { ids.insert(record.id); });
        const std::uint64_t planned = shard->second.info.at("cases");
        if (ids.size() < planned) {
            gaps.push_back(fmt::format("shard {}/{} ({}) is unfinished, with {} of {} cases", index,
                                       count, shard->second.folder, ids.size(), planned));
        }
    }
    return gaps;
}

/// The first shard's, with what differs between nodes kept under "shards".
Json merged_run_file(const std::map<std::uint64_t, Shard>& shards, const Merged& merged) {
    Json info = shards.begin()->second.info;
    info["cases"] = info.at("shard").at("cases_in_run");
    info.erase("shard");
    info["complete"] = merged.gaps.empty();
    info["gaps"] = merged.gaps;
    for (const auto& [index, shard] : shards) {
        Json own = shard.info;
        own.erase("config");
        info["started"] = std::min(info.at("started"), own.at("started"));
        if (index != shards.begin()->first) {
            for (const Json& failure : own.at("driver_failures")) {
                info["driver_failures"].push_back(failure);
            }
        }
        info["shards"].push_back(std::move(own));
    }
    return info;
}

}  // namespace

Merged merge_shards(const std::vector<std::string>& shards, const fs::path& out, bool allow_gaps,
                    const Warn& warn) {
    const std::map<std::uint64_t, Shard> found = read_shards(shards, warn);
    Merged merged{find_gaps(found, warn)};
    if (!merged.gaps.empty() && !allow_gaps) {
        throw Refusal{"{}; --partial joins what there is", joined(merged.gaps, "; ")};
    }
    const Json info = merged_run_file(found, merged);
    merged.lacks_driver = !info.at("driver_failures").empty();

    ResultsFolder folder{out};
    if (folder.has_run()) throw Refusal{"{} already holds results", out.string()};
    for (const auto& [index, shard] : found) {
        // Lines are copied as they are, with every attempt and any field added since.
        std::string lines;
        for_each_record(
            shard.folder, [](const std::string& /*said_before*/) {},
            [&](const Record& /*record*/, const Line& line) { lines.append(line.text) += '\n'; });
        folder.append_lines(lines);
    }
    folder.write_run_file(info);
    return merged;
}

}  // namespace runner
