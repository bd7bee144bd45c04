// Host programs pass sizes and types with -D. These are guesses for a source that lacks them.
#pragma once

#include "config/kernel_text.hpp"
#include "model/value.hpp"

namespace runner {

/// The next ones to try after a build failed with this log; none if it suggests none. `text` has
/// the earlier guesses as defines. A value is a word or a whole number.
TextMap guess_missing_macros(const std::string& log, const KernelText& text);

}  // namespace runner
