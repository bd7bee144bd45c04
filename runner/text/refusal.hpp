#pragma once

#include <fmt/core.h>

#include <functional>
#include <stdexcept>
#include <string>
#include <utility>

namespace runner {

/// The job cannot be done. Its message is for the user, and the program exits with 2.
class Refusal : public std::runtime_error {
public:
    template <class... Arguments>
    explicit Refusal(fmt::format_string<Arguments...> message, Arguments&&... arguments)
        : std::runtime_error{fmt::format(message, std::forward<Arguments>(arguments)...)} {}
};

/// Hears of a fault that does not stop the job.
using Warn = std::function<void(const std::string&)>;

/// For a second reading of what has been reported before.
inline void ignore_warning(const std::string& /*warning*/) {}

}  // namespace runner
