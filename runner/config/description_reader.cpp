#include "config/description_reader.hpp"

#include "config/config_writer.hpp"
#include "config/data_files.hpp"
#include "config/description_parts.hpp"
#include "config/values.hpp"
#include "model/case.hpp"
#include "model/images.hpp"
#include "system/host.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <set>

namespace runner {
namespace {

void read_part(const Fields& fields, BufferSpec& buffer) {
    const Written offset = fields.optional("offset");
    const NodePtr whole = fields.find("part_of");
    if (!whole && offset.given()) offset.refuse("an offset needs 'part_of'");
    if (!whole) return;
    buffer.memory = memory::Part{read_name(*whole), offset};
    buffer.count = read_expression(*fields.need("count"));
    for (const char* key : {"init", "expect", "save"}) {
        if (const NodePtr node = fields.find(key))
            node->place.refuse("a part has no '{}' of its own; give it to {}", key, whole->text);
    }
}

void refuse_keys(const Fields& fields, std::initializer_list<const char*> keys, const char* why) {
    for (const char* key : keys) {
        if (const NodePtr node = fields.find(key)) node->place.refuse("'{}' {}", key, why);
    }
}

memory::Image read_image(const Fields& fields) {
    refuse_keys(fields, {"count", "part_of", "offset", "memory"},
                "is for buffers; an image has its extents, and may be a view 'over' a buffer");
    std::vector<std::string> orders;
    orders.reserve(channel_orders.size());
    for (const ChannelOrder& order : channel_orders) orders.emplace_back(order.name);
    memory::Image image{fields.numbers("image", 3),
                        fields.choice("channels", orders, "rgba"),
                        fields.optional("layers"),
                        {},
                        fields.optional("pitch")};
    if (image.extents.size() == 1 && lower_case(image.extents[0].text) == "auto")
        image.extents = {};
    if (const NodePtr over = fields.find("over")) image.over = read_name(*over);
    if (image.layers.given() && image.extents.size() == 3)
        image.layers.refuse("an array has images of one or two extents");
    if (image.over.given() && (image.layers.given() || image.extents.size() == 3))
        image.over.refuse("a view of a buffer has one or two extents, and no layers");
    if (image.pitch.given() && (!image.over.given() || image.extents.size() == 1))
        image.pitch.refuse("only an image of two extents that is 'over' a buffer has a pitch");
    return image;
}

void read_memory(const Fields& fields, BufferSpec& buffer) {
    if (fields.find("image")) {
        buffer.memory = read_image(fields);
        if (fields.find("over"))
            refuse_keys(fields, {"init", "expect", "save"},
                        "belongs to the buffer that it is 'over'");
        return;
    }
    refuse_keys(fields, {"channels", "layers", "over", "pitch"},
                "is for an image; give it extents, as image: [640, 480]");
    if (fields.find("part_of"))
        refuse_keys(fields, {"memory"}, "is not for a part, which has that of its whole");
    if (fields.choice("memory", {"buffer", "svm"}, "buffer") == "svm")
        buffer.memory = memory::Svm{};
    read_part(fields, buffer);
}

LetSpec read_let(const Entry& entry, const std::vector<BufferSpec>& buffers) {
    const Written name = read_name(*entry.written);
    if (name.text == "size" || name.text == "i" ||
        std::ranges::count(buffers, name, &BufferSpec::name) > 0)
        name.refuse("the name {} is taken", name.text);
    if (entry.value->kind != Node::Kind::map) return {name, read_expression(*entry.value)};
    const Fields fields{*entry.value, "the array " + name.text, {"count", "is"}};
    return {name, read_expression(*fields.need("is")), read_expression(*fields.need("count"))};
}

StructSpec read_struct(const Entry& entry) {
    StructSpec spec{read_name(*entry.written)};
    for (const Entry& field : entry.value->exact_map("fields and their types")) {
        const std::string type = lower_case(field.value->text);
        if (field.key == "packed" && (type == "true" || type == "false")) {
            spec.packed = type == "true";
        } else {
            spec.fields.push_back({read_name(*field.written), read_expression(*field.value)});
        }
    }
    if (spec.fields.empty()) spec.name.refuse("the struct {} has no fields", spec.name.text);
    return spec;
}

BufferSpec read_buffer(const Entry& entry) {
    BufferSpec buffer{read_name(*entry.written), {}};
    const std::string& name = buffer.name.text;
    if (name == "size" || name == "i")
        buffer.name.refuse("a buffer cannot be called {}: formulas have that name", name);
    const Fields fields{
        *entry.value,
        "the buffer " + name,
        {"type", "count", "init", "expect", "ulps", "relative", "absolute", "save", "part_of",
         "offset", "any_order", "memory", "image", "channels", "layers", "over", "pitch"}};
    buffer.type = read_expression(*fields.need("type"));
    buffer.count = fields.optional("count");
    read_memory(fields, buffer);
    if (const NodePtr init = fields.find("init")) buffer.init = read_contents(init, false);
    if (const NodePtr expect = fields.find("expect")) buffer.expect = read_contents(expect, true);
    buffer.ulps = fields.optional("ulps");
    buffer.relative = fields.optional("relative");
    buffer.absolute = fields.optional("absolute");
    buffer.any_order = fields.flag("any_order");
    if (const NodePtr save = fields.find("save")) {
        // The folder of the shipped configs is not the user's to write into.
        const bool is_shipped =
            resolved_path(save->place.origin->folder).string().starts_with(data_folder().string());
        buffer.save = is_shipped ? fs::absolute(read_text(*save)).string() : read_path(*save);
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
    if (const NodePtr options = fields.find("source_options"))
        description.source_options = read_build_options(*options, description.folder);
    if (code) {
        description.code = read_text(*code);
        description.origin.config_name =
            code->place.is_option() ? "code"
                                    : fs::path{code->place.origin->name}.filename().string();
        // A block begins on the line after its `|`.
        const bool block = description.code.find('\n') != std::string::npos;
        description.origin.code_line =
            static_cast<std::uint64_t>(std::max(code->place.line, 1)) + (block ? 1 : 0);
    }
    if (const NodePtr defines = fields.find("defines")) {
        description.defines = read_defines(defines);
        if (is_compiled_path(description.source))
            defines->place.refuse("defines cannot act on a compiled module or binary");
    }
    for (const auto* steps : {&description.steps, &description.reference}) {
        for_each_launch(*steps, [&](const step::Launch& launch) {
            if (!launch.source.empty() || source || code) return;
            launch.kernel.refuse("the workload needs the 'source' or the 'code' that has {}",
                                 launch.kernel.text);
        });
    }
}

void check_reference(const Fields& fields, const Description& description) {
    for_each_step(description.reference, [](const StepSpec& step) {
        if (std::holds_alternative<step::Expect>(step.action))
            step.at.refuse("the reference is not checked; an 'expect' step belongs in 'steps'");
    });
    const auto user = std::ranges::find_if(description.buffers, &BufferSpec::expects_reference);
    const NodePtr reference = fields.find("reference");
    if (user != description.buffers.end() && !reference) {
        user->expect.value().at.refuse(
            "the workload has no 'reference', the steps that make what is expected");
    }
    if (user == description.buffers.end() && reference) {
        reference->place.refuse(
            "no buffer has 'expect: reference', so the reference would check nothing");
    }
}

}  // namespace

void check_tolerances(const Description& description) {
    std::set<std::string> checked;
    for (const auto& [buffer, contents] : expected_contents(description)) checked.insert(buffer);
    for (const BufferSpec& buffer : description.buffers) {
        if (checked.contains(buffer.name.text)) continue;
        if (buffer.any_order)
            buffer.name.refuse("{} has any_order, but no 'expect'", buffer.name.text);
        for (const Written& tolerance : {buffer.ulps, buffer.relative, buffer.absolute}) {
            if (tolerance.given())
                tolerance.refuse("{} has a tolerance, but no 'expect'", buffer.name.text);
        }
    }
}

Description read_description(const Node& workload) {
    const Fields fields{workload, "a workload", {workload_keys.begin(), workload_keys.end()}};
    Description description;
    const NodePtr folder = fields.find("folder");
    description.folder =
        resolved_path(folder ? fs::path{read_path(*folder)} : workload.place.origin->folder);
    if (folder && !is_folder(description.folder))
        folder->place.refuse("there is no folder {}", description.folder);
    if (const NodePtr structs = fields.find("structs")) {
        for (const Entry& entry : structs->exact_map("structs by name"))
            description.structs.push_back(read_struct(entry));
    }
    if (const NodePtr buffers = fields.find("buffers")) {
        for (const Entry& entry : buffers->exact_map("buffers by name"))
            description.buffers.push_back(read_buffer(entry));
    }
    if (const NodePtr lets = fields.find("let")) {
        for (const Entry& entry : lets->exact_map("names and their values"))
            description.lets.push_back(read_let(entry, description.buffers));
    }
    description.steps = read_steps(fields.need("steps"), description);
    if (const NodePtr reference = fields.find("reference"))
        description.reference = read_steps(reference, description);
    check_reference(fields, description);
    read_kernels(fields, description);
    if (const NodePtr work = fields.find("work")) {
        const Fields amounts{*work, "work", {"bytes", "items", "unit"}};
        description.bytes = amounts.optional("bytes");
        description.items = amounts.optional("items");
        if (const NodePtr unit = amounts.find("unit"))
            description.unit = one_line(read_text(*unit));
    }
    set_digests(description);
    return description;
}

}  // namespace runner
