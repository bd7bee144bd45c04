// A formula or a name, with where it was written.
#pragma once

#include "text/refusal.hpp"

#include <string>

namespace runner {

/// Empty text stands for one that is not given. Two are equal if their texts are.
struct Written {
    std::string text{};
    std::string place{};  ///< file:line:column, or an option.
    /// Of the text's first character; 0 if the text does not stand on that line as it is.
    std::size_t column = 0;

    [[nodiscard]] bool given() const { return !text.empty(); }
    bool operator==(const Written& other) const { return text == other.text; }

    template <class... Arguments>
    [[noreturn]] void refuse(fmt::format_string<Arguments...> cause, Arguments&&... values) const {
        throw Refusal{"{}: {}", place, fmt::format(cause, std::forward<Arguments>(values)...)};
    }

    /// The same text, placed at one of its characters.
    [[nodiscard]] Written at(std::size_t offset) const {
        if (column > 0)
            return {text, fmt::format("{}:{}", place.substr(0, place.rfind(':')), column + offset)};
        return {text, offset == 0 ? place : fmt::format("{}, at character {}", place, offset + 1)};
    }
};

}  // namespace runner
