#include "config/description_parts.hpp"

#include "config/values.hpp"
#include "text/text.hpp"

#include <algorithm>

namespace runner {

Fields::Fields(const Node& node, std::string what, const std::vector<std::string>& known)
    : place_{node.place}, what_{std::move(what)}, entries_{node.map(what_)} {
    for (const Entry& entry : entries_) {
        if (std::ranges::count(known, entry.key) > 0) continue;
        const Node& key = *entry.written;
        key.place.refuse("unknown key '{}' in {}{}", key.text, what_,
                         is_identifier(entry.key) ? suggestion(key.text, known) : quoting_hint);
    }
}

NodePtr Fields::find(const std::string& key) const {
    const auto found = std::ranges::find(entries_, key, &Entry::key);
    return found == entries_.end() ? nullptr : found->value;
}

NodePtr Fields::need(const std::string& key) const {
    NodePtr value = find(key);
    if (!value) place_.refuse("{} needs the key '{}'", what_, key);
    return value;
}

Written Fields::optional(const std::string& key) const {
    const NodePtr value = find(key);
    return value ? read_expression(*value) : Written{"", place_.text()};
}

Written read_expression(const Node& node) {
    if (node.lost_bang || node.kind == Node::Kind::map) {
        node.place.refuse("expected an expression here{}", quoting_hint);
    }
    return {trimmed(read_text(node)), node.place.text()};
}

std::vector<Written> read_expressions(const NodePtr& node) {
    if (node->kind != Node::Kind::list) return {read_expression(*node)};
    std::vector<Written> all;
    for (const NodePtr& item : items_of(node))
        std::ranges::move(read_expressions(item), std::back_inserter(all));
    return all;
}

Written read_name(const Node& node) {
    Written name = read_expression(node);
    if (!is_identifier(name.text)) {
        name.refuse("'{}' cannot be a name; use letters, digits and _, with no digit first",
                    name.text);
    }
    return name;
}

std::string read_source_path(const Node& node) {
    if (node.scalar().find_first_of("{\n") != std::string::npos && !is_file(read_path(node))) {
        node.place.refuse("'source' names a file; the kernel's text goes under 'code'");
    }
    std::string path = read_path(node);
    if (!is_file(path)) node.place.refuse("there is no source file {}", path);
    return path;
}

ContentsSpec read_contents(const NodePtr& node, bool may_be_reference) {
    ContentsSpec contents{ContentsKind::formula, {"", node->place.text()}, {}};
    if (node->kind == Node::Kind::map) {
        const Fields fields{*node, "contents", {"random", "file"}};
        if (node->entries.size() != 1)
            node->place.refuse("contents have one key: 'random' or 'file'");
        if (const NodePtr file = fields.find("file")) {
            return {ContentsKind::file, {read_path(*file), file->place.text()}, {}};
        }
        contents.kind = ContentsKind::random;
        contents.values = read_expressions(fields.need("random"));
        if (contents.values.size() != 2)
            contents.at.refuse("random takes two bounds, as {{random: [-1, 1]}}");
        return contents;
    }
    const std::string word = folded(trimmed(node->text));
    if (word == "random") {
        contents.kind = ContentsKind::random;
    } else if (word == "reference") {
        if (!may_be_reference) contents.at.refuse("only 'expect' can be the reference");
        contents.kind = ContentsKind::reference;
    } else if (word.ends_with(".npy") || word.ends_with(".bin")) {
        contents.at.refuse("a file is written as {{file: {}}}", node->text);
    } else {
        if (node->kind == Node::Kind::list) contents.kind = ContentsKind::list;
        contents.values = read_expressions(node);
    }
    return contents;
}

}  // namespace runner
