// What comparisons and histories hold against cases, in one form.
#pragma once

#include "compare/standing.hpp"

namespace runner {

/// "2.00x (1.98 to 2.02)"
std::string ratio_with_interval(const PhaseVerdict& phase);

/// "2 cases slower than accepted, 1 case gone"; "" if all is well.
std::string trouble_summary(const Standing& standing);
/// "2 cases slower, 1 case vanished"
std::string findings_summary(const std::vector<Finding>& findings);

std::vector<Finding> findings_of(const Comparison& comparison);
/// Each says since when, and what changed that night.
std::vector<Finding> findings_of(const Standing& standing);

/// Leaves out those of a case and phase that `to` has a finding for.
void add_findings(std::vector<Finding>& to, std::vector<Finding> more);

}  // namespace runner
