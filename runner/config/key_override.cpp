#include "config/key_override.hpp"

#include "text/text.hpp"

#include <algorithm>
#include <charconv>

namespace runner {

NodePtr with_value_at(const NodePtr& node, std::span<const std::string> path,
                      const NodePtr& value) {
    if (path.empty()) return value;
    const std::string& key = path.front();
    // A value such as `random` makes way for a map.
    const bool has_members =
        node && (node->kind == Node::Kind::map || node->kind == Node::Kind::list);
    Node copy = has_members ? *node : Node{Node::Kind::map, value->place};
    if (copy.kind == Node::Kind::list) {
        std::size_t number = SIZE_MAX;
        if (std::from_chars(key.data(), key.data() + key.size(), number).ptr !=
                key.data() + key.size() ||
            number >= copy.items.size()) {
            value->place.refuse(
                "the list at {} has {} items, which go by number from 0, and none is '{}'",
                copy.place.text(), copy.items.size(), key);
        }
        copy.items[number] = with_value_at(copy.items[number], path.subspan(1), value);
        return std::make_shared<const Node>(std::move(copy));
    }
    auto entry =
        std::ranges::find(copy.entries, key, [](const Entry& one) { return one.written->text; });
    if (entry == copy.entries.end()) {
        copy.entries.push_back(
            {folded(key), std::make_shared<const Node>(Node{Node::Kind::scalar, value->place, key}),
             nullptr});
        entry = copy.entries.end() - 1;
    }
    entry->value = with_value_at(entry->value, path.subspan(1), value);
    return std::make_shared<const Node>(std::move(copy));
}

}  // namespace runner
