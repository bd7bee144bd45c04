// What run.json says of a run.
#pragma once

#include "model/record.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace runner {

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

/// What a comparison or a history holds against a case.
struct Finding {
    std::string id;
    std::string
        kind;  ///< slower, stopped passing, vanished; in a history also failing, skipped, gone.
    std::string phase;
    std::string detail;
};

/// How a run ended.
struct Judgement {
    int exit_code = 0;
    std::vector<std::string> causes;  ///< Of a failure, those that the statuses do not show.
    std::vector<Finding> findings;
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

    std::vector<std::string> slower;     ///< Ids that --baseline or --history has found so.
    std::optional<Judgement> judgement;  ///< None while it runs, or if it was killed or merged.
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
