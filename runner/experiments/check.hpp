// Tries a plugin in the ways that a night's run would, and in some that show a blind verifier.
#pragma once

#include "supervisor/worker_catalog.hpp"

#include <functional>
#include <string>

namespace runner {

enum class Grade : std::uint8_t { ok, skipped, warning, failed };

constexpr auto names_of(Grade /*set*/) {
    return std::array{"ok", "skipped", "warning", "FAILED"};
}

struct Finding {
    Grade grade;
    std::string subject;
    std::string detail{};
};

/// `base` has the user's --device and --set. Refuses only if there is no such plugin or device.
void check_plugin(const std::string& name_or_path, MatrixRequest base, WorkerCatalog& catalog,
                  const std::function<void(const Finding&)>& report);

}  // namespace runner
