// Folds lines that repeat into loops, also where their numbers step or double.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace runner {

/// Text with numbers in it.
class StepText {
public:
    StepText& operator<<(const std::string& text);
    StepText& operator<<(std::int64_t number);
    /// With ", " between them.
    StepText& operator<<(const std::vector<std::int64_t>& list);

    /// One more than the numbers, which stand between them.
    std::vector<std::string> texts{""};
    std::vector<std::int64_t> numbers;
};

/// A line, or a loop.
struct Folded {
    std::string line;
    std::uint64_t passes = 0;
    std::string variable{};  ///< It counts from 0; empty if no number depends on it.
    std::vector<Folded> body{};
    std::size_t origin = 0;  ///< The first of the given lines that it stands for.
};

inline constexpr std::array loop_variables{"t", "u", "v"};

using Spell = std::function<std::string(const std::string&)>;

/// Numbers that vary become formulas, which are written as `spell` has them.
std::vector<Folded> fold(const std::vector<StepText>& lines, const Spell& spell);

}  // namespace runner
