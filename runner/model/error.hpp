// The two ways in which work ends early: for the whole command, or for one case.
#pragma once

#include "model/choices.hpp"
#include "text/refusal.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace runner {

/// One case ends with this status and reason; the run goes on.
class CaseFailure : public std::runtime_error {
public:
    template <class... Arguments>
    CaseFailure(Status status, fmt::format_string<Arguments...> reason, Arguments&&... arguments)
        : std::runtime_error{fmt::format(reason, std::forward<Arguments>(arguments)...)},
          status_{status} {}

    [[nodiscard]] Status status() const { return status_; }

    /// Whether the process is known to be as sound as before, as after a compile error.
    bool harmless = false;

private:
    Status status_;
};

}  // namespace runner
