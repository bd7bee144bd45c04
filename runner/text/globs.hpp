// Finds the first of many globs that matches, without trying them all.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace runner {

/// As fnmatch(3) has them; `*` crosses slashes. Each also matches its own text.
class Globs {
public:
    explicit Globs(std::vector<std::string> globs);

    [[nodiscard]] std::optional<std::size_t> first_match(const std::string& text) const;

private:
    std::vector<std::string> globs_;
    std::unordered_map<std::string, std::size_t> by_text_;
    /// Each glob stands under the rarest few letters that all its matches must hold.
    std::unordered_map<std::uint64_t, std::vector<std::size_t>> by_letters_;
    std::uint32_t lengths_ = 0;  ///< A bit for each length of those.
};

/// The glob that matches only this text.
std::string glob_for(const std::string& text);

}  // namespace runner
