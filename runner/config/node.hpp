// A YAML value that remembers where it was written.
#pragma once

#include "model/failure.hpp"
#include "system/files.hpp"

#include <memory>
#include <string>
#include <vector>

namespace runner {

/// A config file, or an option on the command line.
struct Origin {
    std::string name;
    fs::path folder;  ///< Relative paths start here.
};

struct Place {
    std::shared_ptr<const Origin> origin;
    int line = 0;  ///< From 1; 0 on the command line.
    int column = 0;

    /// Whether it is on the command line, and not in a file.
    [[nodiscard]] bool is_option() const { return line == 0; }
    [[nodiscard]] std::string text() const {
        return is_option() ? origin->name : fmt::format("{}:{}:{}", origin->name, line, column);
    }

    template <class... Arguments>
    [[noreturn]] void refuse(fmt::format_string<Arguments...> cause, Arguments&&... values) const {
        throw Refusal{"{}: {}", text(), fmt::format(cause, std::forward<Arguments>(values)...)};
    }
};

struct Node;
using NodePtr = std::shared_ptr<const Node>;

struct Entry {
    std::string key;  ///< Folded.
    NodePtr written;  ///< The key as it was written.
    NodePtr value;
    bool merged = false;  ///< It came in through `<<`.
};

struct Node {
    enum class Kind : std::uint8_t { empty, scalar, list, map };

    Kind kind = Kind::empty;
    Place place;
    std::string text{};
    std::vector<NodePtr> items{};
    std::vector<Entry> entries{};
    std::uint64_t expanded_size = 1;  ///< With aliases written out.
    bool lost_bang = false;           ///< It began with "! ", which YAML takes for a tag.

    /// Of a scalar's first character; 0 if its text does not stand on that line as it is.
    std::size_t text_column = 0;

    /// Refuses anything but one value.
    [[nodiscard]] const std::string& scalar() const {
        if (kind == Kind::empty) place.refuse("the value is empty");
        if (kind != Kind::scalar) {
            place.refuse("expected one value here, not a {}", kind == Kind::list ? "list" : "map");
        }
        return text;
    }

    /// Refuses anything but a map. Its keys are names that keep their case.
    [[nodiscard]] const std::vector<Entry>& exact_map(std::string_view what) const;
    /// The same for keys that fold: two spellings of one are a repeat.
    [[nodiscard]] std::vector<Entry> map(std::string_view what) const;
};

[[noreturn]] void refuse_repeated_key(const Node& key, const Node& first);

/// For any fault that an unquoted expression may have caused.
inline constexpr const char* quoting_hint =
    "; YAML cuts text at , [ ? or : and drops a leading ! unless it is in quotes";

/// A list's items, or the one value that stands in for a list.
inline std::vector<NodePtr> items_of(const NodePtr& node) {
    if (node->kind != Node::Kind::list) return {node};
    if (node->items.empty()) node->place.refuse("the list is empty");
    return node->items;
}

}  // namespace runner
