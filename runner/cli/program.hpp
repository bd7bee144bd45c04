// The command line as a whole.
#pragma once

#include <string>
#include <vector>

namespace runner {

/// `arguments` are those after the program's name. Returns the exit code.
int run_program(std::vector<std::string> arguments);

}  // namespace runner
