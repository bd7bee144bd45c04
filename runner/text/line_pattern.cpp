#include "text/line_pattern.hpp"

#include "text/refusal.hpp"

#include <regex>

namespace runner {

LinePattern::LinePattern(const std::string& pattern) {
    try {
        matches_ = [compiled = std::regex{pattern}](const std::string& line) {
            return std::regex_search(line, compiled);
        };
    } catch (const std::regex_error& error) {
        throw Refusal{"'{}' is not a regular expression: {}", pattern, error.what()};
    }
}

void LinePattern::add(std::string_view output) {
    // The matcher recurses on each character. The pieces of a longer line overlap.
    constexpr std::size_t longest = 2000;
    for (const char character : output) {
        if (found_) return;
        if (character == '\n' || character == '\r') {
            end_line();
            continue;
        }
        line_ += character;
        if (line_.size() == longest) {
            const std::string end = line_.substr(longest - longest / 4);
            end_line();
            line_ = end;
        }
    }
}

const std::optional<std::string>& LinePattern::found() {
    end_line();
    return found_;
}

void LinePattern::end_line() {
    if (!found_ && !line_.empty() && matches_(line_)) found_ = line_;
    line_.clear();
}

}  // namespace runner
