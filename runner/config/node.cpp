#include "config/node.hpp"

#include <map>

namespace runner {

void refuse_repeated_key(const Node& key, const Node& first) {
    key.place.refuse("the key '{}' is repeated; it is also at {}", key.text, first.place.text());
}

const std::vector<Entry>& Node::exact_map(std::string_view what) const {
    if (kind != Kind::map) {
        place.refuse("expected {} as 'key: value' pairs, with a space after each colon", what);
    }
    return entries;
}

std::vector<Entry> Node::map(std::string_view what) const {
    std::vector<Entry> distinct;
    std::map<std::string, const Node*> seen;
    for (const Entry& entry : exact_map(what)) {
        const auto [first, fresh] = seen.emplace(entry.key, entry.written.get());
        if (fresh) distinct.push_back(entry);
        if (!fresh && !entry.merged) refuse_repeated_key(*entry.written, *first->second);
    }
    return distinct;
}

}  // namespace runner
