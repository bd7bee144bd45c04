#include "config/description_reader.hpp"

#include "config/data_files.hpp"
#include "config/description_parts.hpp"
#include "config/values.hpp"
#include "json/json.hpp"
#include "model/case.hpp"
#include "system/digest.hpp"
#include "text/text.hpp"

#include <algorithm>

namespace runner {
namespace {

void add_to_digest(const Node& node, Digest& digest) {
    digest
        .add(fmt::format("{} {} {} {}:", static_cast<int>(node.kind), node.items.size(),
                         node.entries.size(), node.text.size()))
        .add(node.text);
    for (const NodePtr& item : node.items) add_to_digest(*item, digest);
    for (const Entry& entry : node.entries) {
        add_to_digest(*entry.written, digest);
        add_to_digest(*entry.value, digest);
    }
}

/// `keys_are_names` holds within the maps whose keys the user chooses.
Json portable(const Node& node, bool keys_are_names) {
    if (node.kind == Node::Kind::scalar) return node.text;
    Json json;
    if (node.kind != Node::Kind::empty)
        json = node.kind == Node::Kind::list ? Json::array() : Json::object();
    for (const NodePtr& item : node.items) json.push_back(portable(*item, keys_are_names));
    for (const Entry& entry : node.entries) {
        const std::string key = keys_are_names ? "" : entry.key;
        if (key == "save") continue;
        const bool of_names =
            key == "buffers" || key == "defines" || key == "fill" || key == "write";
        json[entry.written->text] = key == "source" || key == "file"
                                        ? Json(read_path(*entry.value))
                                        : portable(*entry.value, of_names);
    }
    return json;
}

void read_part(const Fields& fields, BufferSpec& buffer) {
    buffer.offset = fields.optional("offset");
    const NodePtr whole = fields.find("part_of");
    if (!whole && buffer.offset.given()) buffer.offset.refuse("an offset needs 'part_of'");
    if (!whole) return;
    buffer.part_of = read_name(*whole);
    buffer.count = read_expression(*fields.need("count"));
    for (const char* key : {"init", "expect", "save"}) {
        if (const NodePtr node = fields.find(key))
            node->place.refuse("a part has no '{}' of its own; give it to {}", key,
                               buffer.part_of.text);
    }
}

BufferSpec read_buffer(const Entry& entry) {
    BufferSpec buffer;
    buffer.name = read_name(*entry.written);
    const std::string& name = buffer.name.text;
    if (name == "size" || name == "i")
        buffer.name.refuse("a buffer cannot be called {}: formulas have that name", name);
    const Fields fields{*entry.value,
                        "the buffer " + name,
                        {"type", "count", "init", "expect", "ulps", "relative", "absolute", "save",
                         "part_of", "offset"}};
    buffer.type = read_expression(*fields.need("type"));
    buffer.count = fields.optional("count");
    read_part(fields, buffer);
    if (const NodePtr init = fields.find("init")) buffer.init = read_contents(init, false);
    if (const NodePtr expect = fields.find("expect")) buffer.expect = read_contents(expect, true);
    buffer.ulps = fields.optional("ulps");
    buffer.relative = fields.optional("relative");
    buffer.absolute = fields.optional("absolute");
    for (const Written& tolerance : {buffer.ulps, buffer.relative, buffer.absolute}) {
        if (tolerance.given() && !buffer.has_expect())
            tolerance.refuse("{} has a tolerance, but no 'expect'", name);
    }
    if (const NodePtr save = fields.find("save")) {
        buffer.save = read_path(*save);
        at_place(*save, [&](const std::string& /*written*/) { check_output(buffer.save); });
    }
    return buffer;
}

std::vector<DefineSpec> read_defines(const NodePtr& node) {
    std::vector<DefineSpec> defines;
    if (node->kind != Node::Kind::map) {
        for (const NodePtr& item : items_of(node)) {
            if (item->kind == Node::Kind::map) {
                std::ranges::move(read_defines(item), std::back_inserter(defines));
            } else {
                defines.push_back({read_name(*item), read_name(*item), true});
            }
        }
    }
    for (const Entry& entry : node->entries) {
        const bool bare = trimmed(entry.value->scalar()).empty();
        defines.push_back(
            {read_name(*entry.written), bare ? Written{} : read_expression(*entry.value)});
    }
    return defines;
}

void read_kernels(const Fields& fields, Description& description) {
    const NodePtr source = fields.find("source");
    const NodePtr code = fields.find("code");
    if (source && code) code->place.refuse("a workload has 'source' or 'code', not both");
    if (source) description.source = read_source_path(*source);
    if (code) {
        description.code = read_text(*code);
        const Origin& config = *code->place.origin;
        description.source =
            config.folder /
            (code->place.is_option() ? fs::path{"code"} : fs::path{config.name}.filename());
        // A block begins on the line after its `|`.
        const bool block = description.code.find('\n') != std::string::npos;
        description.code_line =
            static_cast<std::uint64_t>(std::max(code->place.line, 1)) + (block ? 1 : 0);
    }
    if (const NodePtr defines = fields.find("defines")) {
        description.defines = read_defines(defines);
        if (is_module_path(description.source))
            defines->place.refuse("defines cannot act on a compiled module");
    }
    for_each_launch(description, [&](const StepSpec& step) {
        if (step.source.empty() && description.source.empty()) {
            step.name.refuse("the workload needs the 'source' or the 'code' that has {}",
                             step.name.text);
        }
    });
}

void check_reference(const Fields& fields, const Description& description) {
    const auto user = std::ranges::find_if(description.buffers, &BufferSpec::expects_reference);
    const NodePtr reference = fields.find("reference");
    if (user != description.buffers.end() && !reference) {
        user->expect.at.refuse(
            "the workload has no 'reference', the steps that make what is expected");
    }
    if (user == description.buffers.end() && reference) {
        reference->place.refuse(
            "no buffer has 'expect: reference', so the reference would check nothing");
    }
}

}  // namespace

Description read_description(const Node& workload) {
    const Fields fields{workload,
                        "a workload",
                        {"source", "code", "defines", "buffers", "steps", "reference", "work"}};
    Description description;
    Digest digest;
    add_to_digest(workload, digest);
    description.digest = digest.hex();
    description.folder = resolved_path(workload.place.origin->folder);
    if (const NodePtr buffers = fields.find("buffers")) {
        for (const Entry& entry : buffers->exact_map("buffers by name"))
            description.buffers.push_back(read_buffer(entry));
    }
    description.steps = read_steps(fields.need("steps"));
    if (const NodePtr reference = fields.find("reference"))
        description.reference = read_steps(reference);
    check_reference(fields, description);
    read_kernels(fields, description);
    if (const NodePtr work = fields.find("work")) {
        const Fields amounts{*work, "work", {"bytes", "items", "unit"}};
        description.bytes = amounts.optional("bytes");
        description.items = amounts.optional("items");
        if (const NodePtr unit = amounts.find("unit"))
            description.unit = one_line(read_text(*unit));
    }
    description.portable = json_text(portable(workload, false));
    return description;
}

}  // namespace runner
