// A run from its configs to its results folder.
#pragma once

#include "compare/comparison.hpp"
#include "compare/standing.hpp"
#include "config/matrix.hpp"
#include "experiments/campaign.hpp"
#include "results/tally.hpp"

#include <optional>

namespace runner {

struct RunRequest {
    MatrixRequest matrix;
    CampaignOptions campaign;
    std::optional<std::string> out;
    std::optional<Shard> shard;
    std::vector<std::string> baselines;
    std::string history;
    bool fail_slower = false;
    bool require_complete = false;
    double threshold_percent = default_threshold_percent;
    bool dry_run = false;
};

struct PlannedRun {
    std::vector<Case> cases;
    bool lacks_driver = false;
    std::vector<Run> baselines{};
    RunInfo info{};                   ///< Empty for a dry run.
    std::optional<RunFiles> files{};  ///< Likewise.
};

struct RunEnding {
    fs::path folder;
    std::uint64_t not_run = 0;
    bool in_history = false;
    std::optional<Comparison> comparison;
    std::optional<Standing> standing;  ///< Of the history, with this run.
    LastAttempts records;
    Tally tally{};
    Judgement judgement{};
};

/// Refuses whatever can be known to be wrong before the first case. Writes nothing.
PlannedRun plan_run(const RunRequest& request, Catalog& catalog, const Warn& warn);

RunEnding carry_out(const RunRequest& request, PlannedRun run, const CampaignObserver& observer);

}  // namespace runner
