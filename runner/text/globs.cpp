#include "text/globs.hpp"

#include "text/text.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace runner {
namespace {

constexpr std::size_t most_letters = sizeof(std::uint64_t);
constexpr std::string_view special = "*?[\\";

std::uint64_t packed(std::string_view letters) {
    std::uint64_t word = 0;
    std::memcpy(&word, letters.data(), letters.size());
    return word;
}

/// Stretches that stand for themselves. Brackets, and all between the outermost, give none.
std::vector<std::string> plain_stretches(std::string glob) {
    const std::size_t opening = glob.find('[');
    const std::size_t closing = glob.rfind(']');
    if (closing != std::string::npos && opening < closing)
        glob.replace(opening, closing - opening + 1, 1, '*');
    std::vector<std::string> stretches;
    for (const std::string& piece : split(glob, special)) {
        for (std::size_t at = 0; at == 0 || at + most_letters <= piece.size(); ++at)
            stretches.push_back(piece.substr(at, most_letters));
    }
    return stretches;
}

}  // namespace

Globs::Globs(std::vector<std::string> globs) : globs_{std::move(globs)} {
    std::unordered_map<std::uint64_t, std::size_t> uses;
    for (const std::string& glob : globs_) {
        for (const std::string& stretch : plain_stretches(glob)) ++uses[packed(stretch)];
    }
    for (std::size_t i = 0; i < globs_.size(); ++i) {
        by_text_.emplace(globs_[i], i);
        if (globs_[i].find_first_of(special) == std::string::npos) continue;
        const std::vector<std::string> stretches = plain_stretches(globs_[i]);
        const auto rarity = [&](const std::string& stretch) {
            // A short one turns up in more texts.
            return uses[packed(stretch)] << (most_letters - stretch.size());
        };
        const std::string key =
            stretches.empty() ? "" : *std::ranges::min_element(stretches, {}, rarity);
        by_letters_[packed(key)].push_back(i);
        lengths_ |= 1U << key.size();
    }
}

std::optional<std::size_t> Globs::first_match(const std::string& text) const {
    const auto same = by_text_.find(text);
    std::size_t first = same == by_text_.end() ? globs_.size() : same->second;
    for (std::uint32_t left = lengths_; left != 0; left &= left - 1) {
        const auto length = static_cast<std::size_t>(std::countr_zero(left));
        for (std::size_t at = 0; at + length <= text.size() && (at == 0 || length > 0); ++at) {
            const auto found = by_letters_.find(packed(std::string_view{text}.substr(at, length)));
            if (found == by_letters_.end()) continue;
            for (const std::size_t i : found->second) {
                if (i >= first) break;
                if (fnmatch(globs_[i].c_str(), text.c_str(), 0) == 0) first = i;
            }
        }
    }
    return first < globs_.size() ? std::optional{first} : std::nullopt;
}

std::string glob_for(const std::string& text) {
    std::string glob;
    for (const char letter : text) {
        if (special.find(letter) != std::string_view::npos) glob += '\\';
        glob += letter;
    }
    return glob;
}

}  // namespace runner
