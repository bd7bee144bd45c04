// The one judge. Every exit code that is a verdict, and every OK or FAILED, comes from here.
#pragma once

#include "judge/comparison.hpp"
#include "judge/tally.hpp"

namespace runner {

/// `signal` is one that has interrupted the run, or 0.
Judgement judge(std::vector<Finding> findings, const Tally& tally = {}, int signal = 0);

/// What a run shows by itself, by its own criteria.
std::vector<Finding> findings_of(const RunInfo& run, const Tally& tally);
std::vector<Finding> findings_of(const Comparison& comparison);

/// Leaves out those that `to` already has for their case and phase.
void add_findings(std::vector<Finding>& to, const std::vector<Finding>& more);

Tally tally_of(const Run& run);

/// The stored one. A run has none if it was killed, or stored by an early release.
Judgement judgement_of(const Run& run);

/// "OK: " or "FAILED: ", and why.
std::string verdict_line(const Judgement& judgement, const Tally& tally);

}  // namespace runner
