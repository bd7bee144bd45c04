#include "config/description_parts.hpp"

#include "config/values.hpp"
#include "formula/tokens.hpp"
#include "programs/build_options.hpp"
#include "text/text.hpp"

#include <algorithm>

namespace runner {

namespace {

/// Any other map is by field. So a field may be called `normal`.
bool is_plain_contents(const Node& map) {
    if (map.entries.size() != 1) return false;
    const auto& [key, written, value, merged] = map.entries.front();
    if (key == "file") return value->kind == Node::Kind::scalar;
    return (key == "random" || key == "normal") && value->items.size() == 2;
}

ContentsSpec read_contents_map(const Node& map) {
    const Written at{"", map.place.text()};
    if (map.entries.empty()) at.refuse("the contents are empty");
    if (!is_plain_contents(map)) {
        contents::ByField by_field;
        for (const auto& [name, value] : read_field_entries(map, is_plain_contents))
            by_field.fields.push_back({name, read_contents(value, false)});
        return {by_field, at};
    }
    const auto& [key, written, value, merged] = map.entries.front();
    if (key == "file") return {contents::File{read_path(*value)}, {"", value->place.text()}};
    const Formulas both{read_expression(*value->items[0]), read_expression(*value->items[1])};
    if (key == "random") return {contents::Random{both}, at};
    return {contents::Normal{both[0], both[1]}, at};
}

}  // namespace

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

bool Fields::flag(const std::string& key) const {
    const NodePtr value = find(key);
    const std::string text = value ? lower_case(read_text(*value)) : "false";
    if (text != "true" && text != "false")
        value->place.refuse("{} is true or false, not '{}'", key, value->text);
    return text == "true";
}

std::string Fields::choice(const std::string& key, const std::vector<std::string>& choices,
                           const std::string& usual) const {
    const NodePtr value = find(key);
    return value ? choices.at(read_choice(*value, key, choices)) : usual;
}

Formulas Fields::numbers(const std::string& key, std::size_t most) const {
    const NodePtr value = find(key);
    if (!value) return {};
    Formulas all = read_expressions(value);
    // A comma within brackets shows as one more number.
    for (const Written& number : all) std::ignore = tokens_of(number);
    if (all.size() > most)
        value->place.refuse("'{}' has {} dimensions, and {} has at most {}", key, all.size(), what_,
                            most);
    return all;
}

std::string read_build_options(const Node& node, const fs::path& folder) {
    return at_place(node, [&](const std::string& text) {
        for (const fs::path& written : parse_build_options(text).include_folders)
            find_include_folder(written, folder);
        return trimmed(text);
    });
}

Written read_expression(const Node& node) {
    if (node.lost_bang || node.kind == Node::Kind::map) {
        node.place.refuse("expected a formula here{}", quoting_hint);
    }
    const std::size_t indent = read_text(node).find_first_not_of(" \t\r\n");
    return {trimmed(node.text), node.place.text(),
            node.text_column == 0 ? 0 : node.text_column + indent};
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

std::vector<std::pair<Written, NodePtr>> read_field_entries(const Node& map,
                                                            bool (*is_value)(const Node&)) {
    std::vector<std::pair<Written, NodePtr>> entries;
    for (const Entry& entry : map.exact_map("fields")) {
        const Written name = read_expression(*entry.written);
        if (!is_identifier(replaced(name.text, ".", "_")))
            name.refuse("this is cut short{}", quoting_hint);
        if (entry.value->kind != Node::Kind::map || entry.value->entries.empty() ||
            is_value(*entry.value)) {
            entries.emplace_back(name, entry.value);
            continue;
        }
        for (const auto& [inner, value] : read_field_entries(*entry.value, is_value))
            entries.emplace_back(Written{name.text + "." + inner.text, inner.place}, value);
    }
    return entries;
}

ContentsSpec read_contents(const NodePtr& node, bool may_be_reference) {
    if (node->kind == Node::Kind::map) return read_contents_map(*node);
    const Written at{"", node->place.text()};
    if (node->kind == Node::Kind::list) return {contents::List{read_expressions(node)}, at};
    const std::string word = folded(trimmed(node->text));
    if (word == "random") return {contents::Random{}, at};
    if (word == "reference" && !may_be_reference)
        at.refuse("only a whole 'expect' can be the reference");
    if (word == "reference") return {contents::Reference{}, at};
    if ((word.ends_with(".npy") || word.ends_with(".bin") || word.ends_with(".png")) &&
        word.find(']') == std::string::npos)
        at.refuse("a file is written as {{file: {}}}", node->text);
    return {contents::Formula{read_expression(*node)}, at};
}

}  // namespace runner
