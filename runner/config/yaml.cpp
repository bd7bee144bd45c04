// yaml-cpp's own tree takes repeated keys, ignores `<<` and has no limits, so this builds one from
// the parser's events.
#include "config/yaml.hpp"

#include "config/limits.hpp"
#include "text/text.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace runner {
namespace {

using Kind = Node::Kind;

constexpr std::string_view no_break_space = "\u00a0";

/// Pairs up a map's keys and values. Its own keys win over merged ones, and earlier merges win.
std::vector<Entry> entries_from(const std::vector<NodePtr>& children) {
    std::vector<Entry> entries;
    std::vector<NodePtr> merged;
    std::map<std::string, const Node*> seen;
    for (std::size_t i = 0; i + 1 < children.size(); i += 2) {
        const NodePtr& written = children[i];
        const NodePtr& value = children[i + 1];
        if (written->kind != Kind::scalar)
            written->place.refuse("a key must be a name{}", quoting_hint);
        if (written->text.starts_with(no_break_space))
            written->place.refuse("a no-break space as indent; use plain spaces");
        std::string key = folded(written->text);
        if (const auto [first, fresh] = seen.emplace(written->text, written.get()); !fresh) {
            refuse_repeated_key(*written, *first->second);
        }
        if (value->kind == Kind::empty) {
            const char* hint = key.find_first_of("()") == std::string::npos ? "" : quoting_hint;
            if (key.find_first_of(":=") != std::string::npos)
                hint = "; write 'key: value', with a space";
            written->place.refuse("'{}' has an empty value{}", written->text, hint);
        }
        if (key == "<<") {
            merged = items_of(value);
        } else {
            entries.push_back({std::move(key), written, value});
        }
    }
    for (const NodePtr& source : merged) {
        for (const Entry& entry : source->exact_map("what '<<' merges")) {
            if (seen.emplace(entry.written->text, entry.written.get()).second) {
                entries.push_back({entry.key, entry.written, entry.value, true});
            }
        }
    }
    return entries;
}

class TreeBuilder : public YAML::EventHandler {
public:
    TreeBuilder(std::shared_ptr<const Origin> origin, bool in_file, std::string_view text)
        : origin_{std::move(origin)},
          in_file_{in_file},
          text_{text.substr(text.starts_with("\uFEFF") ? 3 : 0)} {}

    [[nodiscard]] Place place(const YAML::Mark& mark) const {
        return {origin_, in_file_ ? std::max(mark.line, 0) + 1 : 0, std::max(mark.column, 0) + 1};
    }
    [[nodiscard]] const NodePtr& root() const { return root_; }

    void OnDocumentStart(const YAML::Mark& mark) override { document_start_ = mark; }
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        finish({Kind::empty, place(mark)}, anchor);
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end()) place(mark).refuse("an alias refers to a value that holds it");
        count(found->second->expanded_size, mark);
        attach(found->second);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override {
        check_tag(mark, tag);
        if (!is_utf8(value) || value.find('\0') != std::string::npos) {
            place(mark).refuse("this is not UTF-8 text; save the file as UTF-8");
        }
        if (tag == "?") check_plain_text(mark, value);
        // Long text weighs more, since each use of an alias copies it into cases.
        const std::uint64_t weight = 1 + value.size() / 64;
        count(weight, mark);
        const auto at = static_cast<std::size_t>(mark.pos);
        const bool lost_bang = tag == "!" && at < text_.size() && text_[at] == '!';
        finish({.kind = Kind::scalar,
                .place = place(mark),
                .text = value,
                .expanded_size = weight,
                .lost_bang = lost_bang,
                .text_column = in_file_ ? text_column(mark, value) : 0},
               anchor);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        open(Kind::list, mark, tag, anchor);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        open(Kind::map, mark, tag, anchor);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    struct Open {
        Node node;
        YAML::anchor_t anchor;
    };

    [[nodiscard]] std::size_t text_column(const YAML::Mark& mark, const std::string& value) const {
        const std::string_view rest =
            text_.substr(std::min(static_cast<std::size_t>(mark.pos), text_.size()));
        const std::size_t quotes = rest.starts_with('"') || rest.starts_with('\'') ? 1 : 0;
        return rest.substr(quotes).starts_with(value)
                   ? static_cast<std::size_t>(mark.column) + 1 + quotes
                   : 0;
    }

    void check_plain_text(YAML::Mark mark, const std::string& value) const {
        const auto is_control = [](char byte) {
            return byte > 0 && byte < ' ' && byte != '\t' && byte != '\n';
        };
        if (in_file_ && std::ranges::any_of(value, is_control))
            place(mark).refuse("a control character; this is not a text file");
        const std::size_t colon = value.find(":\u00a0");
        if (colon == std::string::npos) return;
        mark.column += static_cast<int>(colon) + 1;
        place(mark).refuse("a no-break space after the colon; use a plain space");
    }

    void check_tag(const YAML::Mark& mark, const std::string& tag) const {
        if (tag.size() > 1 && !tag.starts_with("tag:yaml.org,2002:")) {
            place(mark).refuse("the tag {} means nothing here{}", tag, quoting_hint);
        }
    }

    void count(std::uint64_t values, const YAML::Mark& mark) {
        expanded_ += values;
        if (expanded_ > limits::expanded_values) {
            place(mark).refuse("aliases expand to more than the limit of {} values",
                               limits::expanded_values);
        }
    }

    void open(Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
        check_tag(mark, tag);
        count(1, mark);
        if (open_.size() >= limits::nesting) {
            place(mark).refuse("nesting is deeper than the limit of {}", limits::nesting);
        }
        open_.push_back({{kind, place(mark)}, anchor});
    }

    void close() {
        Open closed = std::move(open_.back());
        open_.pop_back();
        if (closed.node.kind == Kind::map) {
            closed.node.entries = entries_from(std::exchange(closed.node.items, {}));
        }
        finish(std::move(closed.node), closed.anchor);
    }

    void finish(Node node, YAML::anchor_t anchor) {
        const auto shared = std::make_shared<const Node>(std::move(node));
        if (anchor != YAML::NullAnchor) anchors_[anchor] = shared;
        attach(shared);
    }

    void attach(const NodePtr& node) {
        if (!open_.empty()) {
            open_.back().node.items.push_back(node);
            open_.back().node.expanded_size += node->expanded_size;
        } else if (!root_) {
            root_ = node;
        } else {
            place(document_start_).refuse("a second document, or text after the end of the first");
        }
    }

    std::shared_ptr<const Origin> origin_;
    bool in_file_;
    std::string_view text_;
    YAML::Mark document_start_;
    std::vector<Open> open_;
    std::map<YAML::anchor_t, NodePtr> anchors_;
    std::uint64_t expanded_ = 0;
    NodePtr root_;
};

/// yaml-cpp notices a quotation that is never closed only if the text ends within a line, and it
/// takes no lone CR for a line's end. Bytes with a NUL are UTF-16 or UTF-32, and it decodes those.
std::string for_the_parser(const std::string& bytes) {
    using namespace std::string_view_literals;
    if (bytes.find('\0') != std::string::npos) {
        const std::size_t unit = bytes.find("\0\0\0"sv) == std::string::npos ? 2 : 4;
        return bytes.substr(0, (bytes.find_last_not_of(" \t\r\n\0"sv) / unit + 1) * unit);
    }
    return replaced(replaced(bytes, "\r\n", "\n"), "\r", "\n") + "\n#";
}

/// Once the parser has refused a line: names a slip in it or in the one before, if there is one.
void refuse_slip(std::string_view text, Place place) {
    const int refused = place.line;
    for (place.line = 1; place.line <= refused && !text.empty(); ++place.line) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        if (place.line + 1 < refused) continue;
        const auto refuse_at = [&](std::size_t offset, const char* cause) {
            place.column = static_cast<int>(offset) + 1;
            place.refuse("{}", cause);
        };
        const std::size_t content = line.find_first_not_of(' ');
        if (content == std::string_view::npos) continue;
        if (line[content] == '\t') refuse_at(content, "a tab as indent; use spaces");
        if (line.starts_with("```")) refuse_at(0, "a Markdown code fence; remove this line");
        if (const std::size_t at = line.find(no_break_space); at != std::string_view::npos)
            refuse_at(at, "a no-break space; use a plain one");
    }
}

std::string explained(const std::string& message) {
    namespace said = YAML::ErrorMsg;
    if (message == said::EOF_IN_SCALAR) return "a quotation is never closed";
    for (const char* cut : {said::END_OF_MAP_FLOW, said::END_OF_SEQ_FLOW, said::END_OF_MAP,
                            said::MAP_VALUE, said::MAP_KEY, said::FLOW_END, said::UNKNOWN_TOKEN}) {
        if (message == cut) return message + quoting_hint;
    }
    return message;
}

}  // namespace

NodePtr parse_yaml_or_nothing(const std::string& bytes, const std::shared_ptr<const Origin>& origin,
                              bool in_file) {
    std::istringstream text{in_file ? for_the_parser(bytes) : bytes + "\n#"};
    TreeBuilder builder{origin, in_file, text.view()};
    try {
        YAML::Parser parser{text};
        // Twice and no more: after some faults the parser reports empty documents for ever.
        if (parser.HandleNextDocument(builder)) parser.HandleNextDocument(builder);
    } catch (const YAML::Exception& error) {
        refuse_slip(text.view(), builder.place(error.mark));
        builder.place(error.mark).refuse("not valid YAML: {}", explained(error.msg));
    }
    return builder.root() && builder.root()->kind != Kind::empty ? builder.root() : nullptr;
}

NodePtr parse_yaml(const std::string& bytes, const std::shared_ptr<const Origin>& origin,
                   bool in_file) {
    NodePtr root = parse_yaml_or_nothing(bytes, origin, in_file);
    if (!root) Place{origin, in_file ? 1 : 0, 1}.refuse("there is nothing in it");
    return root;
}

}  // namespace runner
