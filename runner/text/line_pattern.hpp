// A regular expression that is looked for in output, line by line, as it comes.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace runner {

class LinePattern {
public:
    /// Refuses what is not in ECMAScript's syntax.
    explicit LinePattern(const std::string& pattern);

    void add(std::string_view output);
    /// The first line that has matched. One without its end counts too.
    const std::optional<std::string>& found();

private:
    void end_line();

    std::function<bool(const std::string&)> matches_;
    std::string line_;
    std::optional<std::string> found_;
};

}  // namespace runner
