#include "described/layout.hpp"

#include "described/tokens.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <cmath>

namespace runner {
namespace {

/// Words, such as `unsigned int` or `0.5f`, and quotations.
bool is_plain_text(const std::string& value) {
    if (value.starts_with('"')) return true;
    const auto in_word = [](char letter) { return is_name_character(letter) || letter == ' '; };
    const std::string_view digits = std::string_view{value}.substr(value.starts_with('-') ? 1 : 0);
    if (number_length(digits) == 0) return std::ranges::all_of(value, in_word);
    if (number_length(digits) < digits.size()) return false;
    const bool hex = lower_case(digits).starts_with("0x");
    return std::string_view{hex ? "uUlL" : "fFuUlL"}.find(value.back()) != std::string_view::npos;
}

std::string define_value(const DefineSpec& define, const Scope& scope) {
    const std::string& text = define.value.text;
    const auto param = scope.params.find(text);
    if (param != scope.params.end() && std::holds_alternative<std::string>(param->second)) {
        return to_text(param->second);
    }
    const bool is_name =
        param != scope.params.end() || text == "size" || text == "inf" || text == "nan";
    if (!is_name && !define.must_be_param && is_plain_text(text)) return text;
    const Number number = Expression{define.value, scope}();
    if (std::isnan(number.value)) return "NAN";
    if (std::isinf(number.value)) return number.value < 0 ? "-INFINITY" : "INFINITY";
    return number.text();
}

double allowed_error(const Written& written, const Scope& scope) {
    if (!written.given()) return 0;
    const Number number = Expression{written, scope}();
    if (!(number.value >= 0) || std::isinf(number.value)) {
        written.refuse("a tolerance must be finite and not negative, and this is {}",
                       number.text());
    }
    return number.value;
}

/// Work is an estimate, as in `size * log2(size)`, so it is rounded.
std::uint64_t amount_of_work(const Written& written, const Scope& scope) {
    if (!written.given()) return 0;
    const Number number = Expression{written, scope}();
    if (!(number.value >= 0 && number.value < 0x1p63)) {
        written.refuse("work must be from 0 to 2^63 - 1, not {}", number.text());
    }
    return static_cast<std::uint64_t>(std::llround(number.value));
}

void settle_part(const BufferSpec& spec, const Scope& scope, BufferShape& part) {
    const BufferShape& whole = scope.buffers[part.whole.emplace(scope.buffer(spec.part_of))];
    if (whole.whole) spec.part_of.refuse("{} is itself a part", whole.name);
    if (spec.offset.given()) part.offset = Expression{spec.offset, scope}.count("offset", 0);
    if (part.offset % part.type.bytes() != 0) {
        spec.offset.refuse("an offset counts bytes, and {} is no multiple of the size of {}",
                           part.offset, part.type.name());
    }
    if (part.offset + part.bytes() > whole.bytes()) {
        spec.part_of.refuse("{} ends at byte {}, and {} has only {}", part.name,
                            part.offset + part.bytes(), whole.name, whole.bytes());
    }
}

void add_names(const std::vector<Written>& texts, std::set<std::string>& names) {
    for (const Written& written : texts) {
        for (std::string& name : names_in(written.text)) names.insert(std::move(name));
    }
}

void add_names(const std::vector<StepSpec>& steps, std::set<std::string>& names) {
    for_each_step(steps, [&](const StepSpec& step) {
        for (const auto* list : {&step.global, &step.local, &step.offset, &step.contents.values}) {
            add_names(*list, names);
        }
        add_names({step.count, step.until}, names);
        for (const ArgumentSpec& argument : step.arguments) {
            if (argument.kind != ArgumentKind::bytes) add_names(argument.values, names);
            add_names(std::vector{argument.at}, names);
        }
    });
}

}  // namespace

Layout::Layout(const Description& given, std::uint64_t size, Values params)
    : description{given}, scope{size, std::move(params), {}, {}} {
    for (const BufferSpec& spec : description.buffers) scope.all_buffers.push_back(spec.name.text);
    for (const BufferSpec& spec : description.buffers) settle_shape(spec);
    for (const BufferSpec& spec : description.buffers) settle_contents(buffers.size(), spec);
    for (const DefineSpec& define : description.defines) {
        const std::string value = define.value.given() ? define_value(define, scope) : "1";
        prelude += fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", define.name.text,
                               one_line(value));
    }
    steps = ready_steps(description.steps, scope);
    reference = ready_steps(description.reference, scope);
    work_bytes = amount_of_work(description.bytes, scope);
    work_items = amount_of_work(description.items, scope);
}

void Layout::settle_shape(const BufferSpec& spec) {
    BufferShape shape{spec.name.text, scope.type(spec.type), 0, spec.has_init()};
    if (spec.count.given()) {
        shape.count = Expression{spec.count, scope}.count("count", 1);
        if (shape.count > INT64_MAX / shape.type.bytes()) {
            spec.count.refuse("{} of {} are more than 2^63 bytes", shape.count, shape.type.name());
        }
    } else {
        std::optional<std::uint64_t> held = elements_in(spec.init, shape.type);
        if (!held) held = elements_in(spec.expect, shape.type);
        if (!held)
            spec.name.refuse("the buffer {} needs a count, or a list or file to take it from",
                             shape.name);
        shape.count = *held;
    }
    if (spec.part_of.given()) settle_part(spec, scope, shape);
    scope.buffers.push_back(std::move(shape));
}

void Layout::settle_contents(std::size_t index, const BufferSpec& spec) {
    ReadyBuffer& buffer = buffers.emplace_back(ReadyBuffer{&spec});
    const auto check_reads = [&](const Contents& contents, const Written& at, std::size_t end) {
        for (const std::size_t read : contents.buffers_read()) {
            const BufferShape& other = scope.buffers[read];
            if (read >= end)
                at.refuse("an init can read only buffers before its own, and so not {}",
                          other.name);
            if (!other.has_init)
                at.refuse("a formula reads initial contents, and {} has no init", other.name);
        }
    };
    if (spec.has_init()) {
        check_reads(buffer.init.emplace(spec.init, scope, Contents::Use{index}), spec.init.at,
                    index);
    }
    if (spec.has_expect() && spec.expect.kind != ContentsKind::reference) {
        check_reads(buffer.expect.emplace(spec.expect, scope,
                                          Contents::Use{.buffer = index, .expected = true}),
                    spec.expect.at, SIZE_MAX);
    }
    buffer.tolerance = {allowed_error(spec.ulps, scope), allowed_error(spec.relative, scope),
                        allowed_error(spec.absolute, scope)};
}

NamesUsed names_used(const Description& description) {
    NamesUsed used;
    for (const BufferSpec& buffer : description.buffers) {
        add_names({buffer.type, buffer.count, buffer.offset}, used.in_results);
        add_names(buffer.init.values, used.in_contents);
        add_names(buffer.expect.values, used.in_contents);
        add_names({buffer.ulps, buffer.relative, buffer.absolute}, used.all);
    }
    add_names({description.bytes, description.items}, used.in_results);
    add_names(description.reference, used.in_results);
    add_names(description.steps, used.all);
    for (const DefineSpec& define : description.defines)
        add_names(std::vector{define.value}, used.all);
    used.in_results.insert(used.in_contents.begin(), used.in_contents.end());
    used.all.insert(used.in_results.begin(), used.in_results.end());
    return used;
}

}  // namespace runner
