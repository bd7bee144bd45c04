// What run.json says of a run.
#pragma once

#include "model/judgement.hpp"
#include "model/record.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace runner {

/// The files of a results folder.
inline constexpr const char* run_file = "run.json";
inline constexpr const char* records_file = "results.jsonl";
inline constexpr const char* trials_file = "trials.jsonl";
inline constexpr const char* best_file = "best.yaml";
inline constexpr const char* comparison_file = "comparison.json";
inline constexpr const char* levels_file = "accepted-levels.json";
inline constexpr std::array stored_files{run_file,  records_file,    trials_file,
                                         best_file, comparison_file, levels_file};
inline constexpr const char* lock_file = ".lock";
/// In a history's folder. The dot hides it from `*`, and the zero sorts it before dated folders
/// where a locale skips the dot.
inline constexpr const char* acceptance_file = ".0-accepted.json";

struct HostFacts {
    std::string name;
    std::string os;
    std::string processor;
    std::uint64_t threads = 0;
    std::uint64_t memory_bytes = 0;
};

struct Shard {
    std::uint64_t index = 1;  ///< From 1.
    std::uint64_t count = 1;
    std::uint64_t cases_in_run = 0;
};

/// JSON that is stored for people to read, and that the runner only carries along.
struct JsonText {
    std::string text;
};

struct RunInfo {
    int format = results_format;
    std::string runner_version;
    std::string runner_digest;
    std::string started;
    HostFacts host;
    std::uint64_t cases = 0;
    bool complete = false;
    std::vector<std::string> not_run;  ///< Ids. A run that was killed could not list them.

    std::optional<Criteria> criteria;    ///< Releases before 1.2 stored none.
    std::optional<Judgement> judgement;  ///< None while it runs, or if it was killed.
    std::vector<std::string> filters;
    std::vector<std::string> excludes;
    std::vector<std::string> unused_expectations;  ///< Each as a sentence.
    std::string config_digest;                     ///< Of the cases, on their devices.
    std::string jobs_digest;  ///< Of the jobs, less their devices and all that may change.
    TextMap plugin_digests;
    TextMap file_digests;  ///< By kind and name, as "input a.bin".

    std::map<std::string, Device> drivers;  ///< By label.
    std::vector<std::string> driver_failures;
    std::map<std::string, double> peak_bytes_per_s;
    JsonText config;

    std::optional<Shard> shard;
    std::vector<RunInfo> shards;  ///< Of a merged run.
    std::vector<std::string> gaps;
};

}  // namespace runner
