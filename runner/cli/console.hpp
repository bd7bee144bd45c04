// Results go to standard output; progress and diagnostics to standard error.
#pragma once

#include <string>

namespace runner {

/// Refuses if the results cannot be written, unless their reader has merely gone away.
void print_result(const std::string& text);

void print_diagnostic(const std::string& text);
void print_warning(const std::string& text);

}  // namespace runner
