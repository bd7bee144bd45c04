#include "described/layout.hpp"

#include "described/image_layout.hpp"
#include "described/png.hpp"
#include "described/typed_formula.hpp"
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
        std::string value = to_text(param->second);
        // To C, 2f is no number.
        if (number_length(value) != value.size() || !value.ends_with('f')) return value;
    }
    const bool is_name = param != scope.params.end() || scope.let(text) != nullptr ||
                         text == "size" || text == "inf" || text == "nan";
    if (!is_name && !define.must_be_param && is_plain_text(text)) return text;
    const Expression formula{define.value, scope};
    const Number number = formula();
    if (number.rounded && formula.spelling() == Spelling::integer)
        define.value.refuse("{} is {}{}", define.name.text, number.text(), number.why_not_whole());
    return c_literal(number, formula.spelling());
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

void settle_part(const memory::Part& spec, const Scope& scope, BufferShape& part) {
    const BufferShape& whole = scope.buffers[part.whole.emplace(scope.buffer(spec.whole))];
    if (whole.whole) spec.whole.refuse("{} is itself a part", whole.name);
    if (whole.image) spec.whole.refuse("{} is an image, which has no parts", whole.name);
    part.storage = whole.storage;
    if (spec.offset.given()) part.offset = Expression{spec.offset, scope}.count("offset", 0);
    if (part.offset % (part.structure ? part.structure->alignment : part.type.bytes()) != 0) {
        spec.offset.refuse("an offset counts bytes, and {} is no multiple of the {} of {}",
                           part.offset, part.structure ? "alignment" : "size", part.type_name());
    }
    if (part.offset + part.bytes() > whole.bytes()) {
        spec.whole.refuse("{} ends at byte {}, and {} has only {}", part.name,
                          part.offset + part.bytes(), whole.name, whole.bytes());
    }
}

/// `end` is the first buffer that is not made by then.
void check_reads(const std::set<std::size_t>& buffers, const Scope& scope, const Written& at,
                 std::size_t end) {
    for (const std::size_t read : buffers) {
        const BufferShape& other = scope.buffers[read];
        if (read >= end)
            at.refuse("an init can read only buffers before its own, and so not {}", other.name);
        if (!other.has_init)
            at.refuse("a formula reads initial contents, and {} has no init", other.name);
    }
}

}  // namespace

Layout::Layout(const Description& given, std::uint64_t size, Values params)
    : description{given}, scope{.size = size, .params = std::move(params), .lets = given.lets} {
    for (const BufferSpec& spec : description.buffers) scope.all_buffers.push_back(spec.name.text);
    for (const StructSpec& spec : description.structs) settle_struct(spec);
    for (const BufferSpec& spec : description.buffers) settle_shape(spec);
    for (const LetSpec& spec : description.lets) {
        const LetUse use = inspect_let(spec, scope);
        check_reads(use.buffers_read, scope, spec.formula, SIZE_MAX);
        let_bytes += use.bytes;
    }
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

void Layout::narrow(std::map<std::string, Scalar> names) {
    if (names.empty()) return;
    scope.narrowed = std::move(names);
    std::erase_if(scope.settled_lets, [](const auto& entry) { return entry.first.second; });
    for (ReadyBuffer& buffer : buffers) {
        if (buffer.init) buffer.init->renew();
        if (buffer.expect) buffer.expect->renew();
    }
    for (auto* list : {&steps, &reference})
        for_each_ready<ReadyWrite>(*list, [](ReadyWrite& write) { write.contents.renew(); });
    for_each_ready<ReadyExpect>(steps, [](ReadyExpect& expect) { expect.contents.renew(); });
}

void Layout::forget_tables() {  // NOLINT(*-make-member-function-const): it changes what formulas
                                // give.
    for (const auto& [name, settled] : scope.settled_lets) {
        if (settled && settled->table) settled->table->forget();
    }
}

void Layout::settle_struct(const StructSpec& spec) {
    constexpr std::uint64_t most_bytes = 1U << 30U;
    constexpr std::size_t most_fields = 4096;
    if (element_type_named(spec.name.text))
        spec.name.refuse("{} is a type of OpenCL C", spec.name.text);
    StructType type{.name = spec.name.text, .packed = spec.packed};
    for (const auto& [name, written] : spec.fields) {
        const std::size_t bracket =
            written.text.ends_with(']') ? written.text.find('[') : std::string::npos;
        const Written element{trimmed(written.text.substr(0, bracket)), written.place};
        const auto inner = scope.structure(element.text);
        if (bracket == std::string::npos) {
            inner ? type.append(name.text, *inner) : type.append({name.text, scope.type(element)});
        } else {
            if (inner)
                written.refuse("an array of structs cannot be a field; list them one by one");
            const Written length{
                written.text.substr(bracket + 1, written.text.size() - bracket - 2),
                written.at(bracket + 1).place};
            const std::uint64_t values = Expression{length, scope}.count("the length", 1);
            type.append({name.text, scope.type(element), std::min(values, most_bytes + 1)});
        }
        if (type.bytes > most_bytes || type.fields.size() > most_fields)
            written.refuse("a struct has at most 1 GiB and {} fields", most_fields);
    }
    scope.structs.push_back(std::make_shared<const StructType>(std::move(type)));
}

void Layout::settle_shape(const BufferSpec& spec) {
    BufferShape shape{spec.name.text, {Scalar::u8}, 0, spec.init.has_value()};
    if (const auto* image = std::get_if<memory::Image>(&spec.memory)) {
        settle_image(spec, *image, scope, shape);
        return scope.buffers.push_back(std::move(shape));
    }
    if (std::holds_alternative<memory::Svm>(spec.memory)) shape.storage = Storage::svm;
    shape.structure = scope.structure(spec.type.text);
    if (!shape.structure) shape.type = scope.type(spec.type);
    if (spec.count.given()) {
        shape.count = Expression{spec.count, scope}.count("count", 1);
        if (shape.count > INT64_MAX / shape.element_bytes()) {
            spec.count.refuse("{} of {} are more than 2^63 bytes", shape.count, shape.type_name());
        }
    } else {
        std::optional<std::uint64_t> held =
            spec.init ? elements_in(*spec.init, shape) : std::nullopt;
        if (!held && spec.expect) held = elements_in(*spec.expect, shape);
        if (!held)
            spec.name.refuse("the buffer {} needs a count, or a list or file to take it from",
                             shape.name);
        shape.count = *held;
    }
    if (const auto* part = std::get_if<memory::Part>(&spec.memory))
        settle_part(*part, scope, shape);
    scope.buffers.push_back(std::move(shape));
}

void Layout::settle_contents(std::size_t index, const BufferSpec& spec) {
    ReadyBuffer& buffer = buffers.emplace_back(ReadyBuffer{&spec});
    if (const std::string why = is_png_path(spec.save) ? why_no_png(scope.buffers[index]) : "";
        !why.empty())
        spec.name.refuse("{}, so it cannot be saved as a PNG; save it as .npy", why);
    if (spec.init) {
        const Contents& init = buffer.init.emplace(*spec.init, scope, Contents::Use{index});
        check_reads(init.buffers_read(), scope, spec.init->at, index);
        check_reads(init.initial_contents_read(), scope, spec.init->at, index);
    }
    if (spec.expect && !spec.expects_reference()) {
        const Contents& expect = buffer.expect.emplace(
            *spec.expect, scope, Contents::Use{.buffer = index, .expected = true});
        check_reads(expect.buffers_read(), scope, spec.expect->at, SIZE_MAX);
    }
    buffer.tolerance = {allowed_error(spec.ulps, scope), allowed_error(spec.relative, scope),
                        allowed_error(spec.absolute, scope)};
}

}  // namespace runner
