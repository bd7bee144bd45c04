#include "tools/kernel_file.hpp"

#include "supervisor/worker_process.hpp"
#include "text/text.hpp"

namespace runner {
namespace {

/// Host programs pass sizes and types with -D. Returns whether the log named one that is new.
bool guess_missing(const std::string& log, TextMap& guesses) {
    const std::size_t known = guesses.size();
    // Types first: until they are there, their variables are missing too.
    for (const auto& [lead, value] : {std::pair{std::string{"unknown type name '"}, "float"},
                                      {"undeclared identifier '", "16"}}) {
        for (std::size_t at = log.find(lead); at != std::string::npos; at = log.find(lead, at)) {
            at += lead.size();
            const std::string name = log.substr(at, log.find('\'', at) - at);
            // A name in small letters is more likely a slip than a macro.
            const bool is_type = value == std::string_view{"float"};
            if (is_identifier(name) && (is_type || name != lower_case(name)))
                guesses.emplace(name, value);
        }
        if (guesses.size() > known) return true;
    }
    return false;
}

}  // namespace

KernelFile inspect_kernel_file(const std::string& path, const Device& device) {
    constexpr double timeout_s = 600;
    constexpr std::size_t most_guesses = 64;
    WorkerProcess worker{device.loaded_by()};
    KernelFile file;
    std::string first_failure;
    while (true) {
        std::string prelude;
        for (const auto& [name, value] : file.guessed_defines)
            prelude += fmt::format("#define {} {}\n", name, value);
        try {
            worker
                .ask(Request::signatures,
                     {{"device", device}, {"file", path}, {"prelude", prelude}}, timeout_s)
                .get_to(file.signatures);
            return file;
        } catch (const CaseFailure& failure) {
            if (first_failure.empty()) first_failure = failure.what();
            if (!worker.alive() || file.guessed_defines.size() > most_guesses ||
                !guess_missing(failure.what(), file.guessed_defines)) {
                throw Refusal{"{}", first_failure};
            }
        }
    }
}

}  // namespace runner
