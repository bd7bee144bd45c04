#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace runner {

/// The job cannot be done. Its message is for the user, and the program exits with 2.
class Refusal : public std::runtime_error {
public:
    template <class... Arguments>
    explicit Refusal(fmt::format_string<Arguments...> message, Arguments&&... arguments)
        : std::runtime_error{fmt::format(message, std::forward<Arguments>(arguments)...)} {}
};

}  // namespace runner
