// A comparison, for a terminal and for programs.
#pragma once

#include "judge/judgement.hpp"
#include "report/columns.hpp"

#include <string>

namespace runner {

std::string verdict_words(Verdict verdict);

/// "2 slower, 0 faster, 140 same, 8 too noisy to tell; 1 stopped passing"
std::string comparison_summary(const Comparison& comparison);

/// What got worse comes last, where it stays on the screen.
std::string comparison_text(const Comparison& comparison, const Style& style, bool changes_only);

Json comparison_with_verdict(const Comparison& comparison);

}  // namespace runner
