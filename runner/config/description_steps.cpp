// Reads `steps` and `reference`.
#include "config/description_parts.hpp"
#include "config/values.hpp"
#include "described/steps.hpp"
#include "described/tokens.hpp"
#include "programs/build_options.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <algorithm>
#include <map>

namespace runner {
namespace {

ArgumentSpec read_argument(const NodePtr& node) {
    ArgumentSpec argument{ArgumentKind::bare, {"", node->place.text()}, {}};
    if (node->kind == Node::Kind::empty) {
        argument.kind = ArgumentKind::null;
        return argument;
    }
    if (node->kind != Node::Kind::map) {
        argument.values = read_expressions(node);
        return argument;
    }
    if (node->entries.size() != 1) {
        node->place.refuse("an argument has one key, as {{local: 1024}} or {{uint: size}}");
    }
    const Entry& entry = node->entries.front();
    const std::map<std::string, ArgumentKind> kinds{{"local", ArgumentKind::local},
                                                    {"bytes", ArgumentKind::bytes},
                                                    {"buffer", ArgumentKind::any_buffer}};
    if (const auto kind = kinds.find(entry.key); kind != kinds.end()) {
        argument.kind = kind->second;
        argument.values = {read_expression(*entry.value)};
        return argument;
    }
    if (entry.key.find('?') != std::string::npos)
        node->place.refuse("this is cut short{}", quoting_hint);
    return {ArgumentKind::typed, read_expression(*entry.written), read_expressions(entry.value)};
}

std::vector<Written> read_extents(const NodePtr& node, const char* key, std::size_t dimensions) {
    if (!node) return {};
    std::vector<Written> extents = read_expressions(node);
    // A comma within brackets shows as one more extent.
    for (const Written& extent : extents) std::ignore = tokens_of(extent);
    if (extents.size() > 3)
        node->place.refuse("'{}' has {} dimensions, and a launch has at most 3", key,
                           extents.size());
    if (dimensions != 0 && extents.size() != dimensions) {
        node->place.refuse("'{}' has {}, and 'global' has {}", key,
                           counted(extents.size(), "dimension"), dimensions);
    }
    return extents;
}

std::string read_options(const Node& node) {
    return at_place(node, [&](const std::string& text) {
        for (const fs::path& folder : parse_build_options(text).include_folders)
            find_include_folder(folder, node.place.origin->folder);
        return trimmed(text);
    });
}

LinkedSource read_linked(const Node& node) {
    const Fields fields{node, "an entry of 'link'", {"source", "build_options"}};
    const NodePtr options = fields.find("build_options");
    return {read_source_path(*fields.need("source")), options ? read_options(*options) : ""};
}

void read_launch(const Node& node, StepSpec& step) {
    const Fields fields{
        node,
        "a launch",
        {"launch", "args", "global", "local", "offset", "source", "build_options", "link"}};
    step.name = read_name(*fields.need("launch"));
    if (const NodePtr arguments = fields.find("args")) {
        for (const NodePtr& item :
             arguments->kind == Node::Kind::list ? arguments->items : std::vector{arguments}) {
            step.arguments.push_back(read_argument(item));
        }
    }
    step.global = read_extents(fields.need("global"), "global", 0);
    step.local = read_extents(fields.find("local"), "local", step.global.size());
    step.offset = read_extents(fields.find("offset"), "offset", step.global.size());
    if (const NodePtr source = fields.find("source")) step.source = read_source_path(*source);
    if (const NodePtr options = fields.find("build_options"))
        step.build_options = read_options(*options);
    if (const NodePtr link = fields.find("link")) {
        for (const NodePtr& item : items_of(link)) step.link.push_back(read_linked(*item));
    }
}

StepKind kind_of(const Node& node) {
    const auto names = names_of(StepKind{});
    for (const Entry& entry : node.map("a step")) {
        if (const auto kind = choice_named<StepKind>(entry.key)) return *kind;
        if (entry.key == "for" || entry.key == "until") return StepKind::loop;
    }
    if (node.entries.empty()) node.place.refuse("the step is empty");
    const Node& key = *node.entries.front().written;
    key.place.refuse("'{}' begins no step{}", key.text,
                     suggestion(key.text, {names.begin(), names.end()}));
}

class StepListReader {
public:
    std::vector<StepSpec> read(const NodePtr& node, std::uint64_t depth) {
        if (depth > step_limits::nesting) {
            node->place.refuse("loops are nested deeper than the limit of {}",
                               step_limits::nesting);
        }
        std::vector<StepSpec> steps;
        for (const NodePtr& item : items_of(node)) {
            if (++written_ > step_limits::written) {
                item->place.refuse("more than the limit of {} steps are written; use a loop",
                                   step_limits::written);
            }
            read_step(*item, depth, steps);
        }
        return steps;
    }

private:
    void read_step(const Node& node, std::uint64_t depth, std::vector<StepSpec>& steps) {
        StepSpec step;
        step.kind = kind_of(node);
        step.name.place = node.place.text();
        const std::string key = name_of(step.kind);
        const auto operand = [&] { return Fields{node, "a " + key, {key}}.need(key); };
        switch (step.kind) {
            case StepKind::launch: read_launch(node, step); break;
            case StepKind::loop: read_loop(node, depth, step); break;
            case StepKind::swap:
                for (const NodePtr& name : items_of(operand()))
                    step.buffers.push_back(read_name(*name));
                if (step.buffers.size() != 2)
                    step.name.refuse("a swap takes two buffers, as {{swap: [a, b]}}");
                break;
            case StepKind::copy: {
                const Fields ends{*operand(), "a copy", {"from", "to"}};
                step.buffers = {read_name(*ends.need("from")), read_name(*ends.need("to"))};
                break;
            }
            case StepKind::fill:
            case StepKind::write: return read_targets(*operand(), step, steps);
        }
        steps.push_back(std::move(step));
    }

    void read_loop(const Node& node, std::uint64_t depth, StepSpec& step) {
        const Fields fields{node, "a loop", {"for", "count", "until", "do"}};
        if (const NodePtr variable = fields.find("for")) step.name = read_name(*variable);
        if (step.name.text == "i")
            step.name.refuse("i is the index in a formula; give the loop's variable another name");
        step.count = read_expression(*fields.need("count"));
        step.until = fields.optional("until");
        step.body = read(fields.need("do"), depth + 1);
    }

    /// Each buffer gets a step of its own.
    static void read_targets(const Node& targets, StepSpec step, std::vector<StepSpec>& steps) {
        if (targets.exact_map("buffers and their contents").empty())
            targets.place.refuse("it names no buffer");
        for (const Entry& entry : targets.entries) {
            step.buffers = {read_name(*entry.written)};
            step.contents = read_contents(entry.value, false);
            const ContentsKind kind = step.contents.kind;
            if (step.kind == StepKind::fill && kind != ContentsKind::formula &&
                kind != ContentsKind::list) {
                step.contents.at.refuse("a fill takes one value; 'write' takes any contents");
            }
            steps.push_back(step);
        }
    }

    std::uint64_t written_ = 0;
};

}  // namespace

std::vector<StepSpec> read_steps(const NodePtr& node) {
    return StepListReader{}.read(node, 0);
}

}  // namespace runner
