#include "cli/console.hpp"

#include "model/failure.hpp"
#include "system/files.hpp"
#include "text/text.hpp"

#include <unistd.h>

#include <cerrno>

namespace runner {

void print_result(const std::string& text) {
    if (!write_all(STDOUT_FILENO, text) && errno != EPIPE) {
        throw Refusal{"cannot write to standard output: {}", system_error_text()};
    }
}

void print_diagnostic(const std::string& text) {
    write_all(STDERR_FILENO, printable(text) + "\n");
}

void print_warning(const std::string& text) {
    print_diagnostic("warning: " + text);
}

}  // namespace runner
