// Tries a workload in the ways that a night's run would, and in some that show a blind verifier.
#pragma once

#include "supervisor/worker_catalog.hpp"

#include <functional>
#include <string>

namespace runner {

enum class Grade : std::uint8_t { ok, skipped, warning, failed };

constexpr auto names_of(Grade /*set*/) {
    return std::array{"ok", "skipped", "warning", "FAILED"};
}

struct CheckResult {
    Grade grade;
    std::string subject;
    std::string detail{};
};

using ShowCheck = std::function<void(const CheckResult&)>;

/// `base` has the user's --device and --set. Refuses only if there is no such plugin or device.
void check_plugin(const std::string& name_or_path, MatrixRequest base, WorkerCatalog& catalog,
                  const ShowCheck& report);

/// The same for each job of the request's config, at its own sizes. No buffer is saved.
void check_config(MatrixRequest request, WorkerCatalog& catalog, const ShowCheck& report);

}  // namespace runner
