#include "described/contents.hpp"

#include "described/png.hpp"
#include "formula/syntax.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <cmath>
#include <cstring>

namespace runner {
namespace {

template <class Form>
bool is(const ContentsSpec& spec) {
    return std::holds_alternative<Form>(spec.form);
}

std::string holder_text(const ContentsSpec& spec) {
    return is<contents::File>(spec) ? std::get<contents::File>(spec.form).path : "the list";
}

/// Without a scalar, it is counted in bytes.
DataFile inspect(const ContentsSpec& spec, std::optional<Scalar> scalar) {
    try {
        const std::string& path = std::get<contents::File>(spec.form).path;
        return scalar ? inspect_data_file(path, *scalar) : inspect_byte_file(path);
    } catch (const Refusal& fault) {
        spec.at.refuse("{}", fault.what());
    }
}

Number value_of(const std::variant<Number, Expression>& value, const Bindings& bindings) {
    const auto* expression = std::get_if<Expression>(&value);
    return expression != nullptr ? (*expression)(bindings) : std::get<Number>(value);
}

/// A file holds 3-vectors with their gaps or without, and a field without the others.
void read_from_file(const std::string& path, const DataFile& file, std::uint64_t elements_in_all,
                    const Array& piece, std::uint64_t first) {
    const std::uint64_t scalar = piece.type.scalar_bytes();
    const std::uint64_t stored_each = file.values / elements_in_all * scalar;
    if (piece.stride == 0 && stored_each == piece.type.bytes())
        return read_values(path, file, first * stored_each, {piece.data, piece.bytes()});
    std::vector<std::byte> stored(piece.count * stored_each);
    read_values(path, file, first * stored_each, stored);
    if (piece.stride == 0) std::memset(piece.data, 0, piece.bytes());
    for (std::uint64_t i = 0; i < piece.components(); ++i)
        std::memcpy(piece.at(i), &stored[i * scalar], scalar);
}

}  // namespace

std::optional<std::uint64_t> elements_in(const ContentsSpec& spec, const BufferShape& shape) {
    if (!is<contents::List>(spec) && !is<contents::File>(spec)) return std::nullopt;
    const DataFile file =
        is<contents::List>(spec)
            ? DataFile{0, formulas_of(spec).size()}
            : inspect(spec, shape.structure ? std::nullopt : std::optional{shape.type.scalar});
    std::uint64_t each = shape.type.lanes == 3 && file.last_extent == 4 ? 4 : shape.type.lanes;
    if (shape.structure) each = shape.structure->bytes;
    if (file.values == 0) spec.at.refuse("{} is empty", holder_text(spec));
    if (file.values % each != 0) {
        spec.at.refuse("{} has {}, which are not whole elements of {}", holder_text(spec),
                       counted(file.values, shape.structure ? "byte" : "value"), shape.type_name());
    }
    return file.values / each;
}

Contents::Contents(const ContentsSpec& spec, const Scope& scope, Use use)
    : spec_{&spec}, scope_{&scope}, use_{std::move(use)}, shape_{scope.buffers[use_.buffer]} {
    if (const auto* by_field = std::get_if<contents::ByField>(&spec.form)) {
        add_fields(*by_field);
    } else if (shape_.structure && is<contents::List>(spec)) {
        spec.at.refuse("{} holds structs; give each field its list, as {{{}: [1, 2]}}", shape_.name,
                       shape_.fields()[0].name);
    } else if (shape_.structure && is<contents::File>(spec)) {
        if (const std::uint64_t bytes = whole_structs_.emplace(inspect(spec, std::nullopt)).values;
            bytes != shape_.bytes()) {
            spec.at.refuse("{} has {}, and the buffer {} takes {} ({} of {})", holder_text(spec),
                           counted(bytes, "byte"), shape_.name, shape_.bytes(), shape_.count,
                           shape_.type_name());
        }
    } else {
        for (const Field& field : shape_.fields()) add_part(field, spec);
    }
}

void Contents::add_fields(const contents::ByField& by_field) {
    for (const auto& [name, own] : by_field.fields) {
        if (!shape_.structure && (name.text == "random" || name.text == "normal")) {
            name.refuse(
                R"(write {{random: [LOW, HIGH]}} with two bounds, or {{normal: [MEAN, DEVIATION]}})");
        }
        if (!shape_.structure) {
            name.refuse("unknown key '{}' in the contents of {}, which holds no structs{}",
                        name.text, shape_.name,
                        suggestion(name.text, {"random", "normal", "file"}));
        }
        const std::size_t before = parts_.size();
        for (const Field& field : shape_.fields()) {
            if (field.name.starts_with(name.text + ".")) add_part(field, own);
        }
        if (parts_.size() == before) add_part(shape_.field(name), own);
    }
}

void Contents::add_part(const Field& field, const ContentsSpec& spec) {
    Part& part = parts_.emplace_back(
        Part{field, &spec, shape_.name + (field.name.empty() ? "" : ".") + field.name});
    if (shape_.image && is<contents::File>(spec) && is_png_path(holder_text(spec))) {
        part.is_png = true;
        try {
            return check_png(holder_text(spec), shape_);
        } catch (const Refusal& fault) {
            spec.at.refuse("{}", fault.what());
        }
    }
    if (is<contents::File>(spec)) part.file = inspect(spec, field.type.scalar);
    if (is<contents::File>(spec) || is<contents::List>(spec)) check_length(part);
    read_formulas(part);
    const bool is_known =
        std::ranges::all_of(part.values, [](const auto& value) { return value.index() == 0; });
    if (is<contents::Random>(spec) && !part.values.empty() && is_known) bounds(part, {});
}

void Contents::check_length(const Part& part) const {
    const ContentsSpec& spec = *part.spec;
    const ElementType type = part.field.type;
    const std::uint64_t held =
        is<contents::File>(spec) ? part.file.values : formulas_of(spec).size();
    const std::uint64_t taken = shape_.view(part.field, shape_.count, nullptr).components();
    const bool with_gaps = is<contents::File>(spec) && !shape_.structure &&
                           held * type.scalar_bytes() == shape_.bytes();
    if (held == taken || with_gaps) return;
    spec.at.refuse(
        "{} has {}, and the buffer {} takes {}{}", holder_text(spec), counted(held, "value"),
        part.title, taken,
        type.lanes == 1 ? "" : fmt::format(" ({} of {})", taken / type.lanes, type.name()));
}

void Contents::read_formulas(Part& part) {
    const bool has_index = is<contents::Formula>(*part.spec);
    std::vector<std::string> variables = use_.variables;
    if (has_index) variables.emplace_back("i");
    for (const Written* written : formulas_of(*part.spec)) {
        const Expression formula{*written, *scope_, variables, Expression::Use::contents};
        buffers_read_.insert(formula.buffers_read().begin(), formula.buffers_read().end());
        initial_contents_read_.insert(formula.initial_contents_read().begin(),
                                      formula.initial_contents_read().end());
        part.reads_buffers = part.reads_buffers || !formula.buffers_read().empty() ||
                             !formula.initial_contents_read().empty();
        const auto& used = formula.variables_used();
        uses_loops_ = uses_loops_ || (!used.empty() && *used.begin() < use_.variables.size());
        std::array<std::byte, 8> trial{};
        if (formula.is_constant() && !is<contents::Normal>(*part.spec))
            store(part, part.values.size(), formula(), trial.data());
        if (formula.is_constant() && !has_index) {
            part.values.emplace_back(formula());
        } else {
            part.values.emplace_back(formula);
        }
    }
}

void Contents::store(const Part& part, std::size_t formula, const Number& number, std::byte* to) {
    if (part.field.type.store(number, to)) return;
    formulas_of(*part.spec)
        .at(formula)
        ->refuse("in the buffer {}, {}", part.title, part.field.type.misfit(number));
}

std::vector<Field> Contents::fields() const {
    if (whole_structs_) return shape_.fields();
    std::vector<Field> all(parts_.size());
    std::ranges::transform(parts_, all.begin(), &Part::field);
    return all;
}

std::vector<Field> Contents::random_fields(bool only_plain) const {
    std::vector<Field> all;
    for (const Part& part : parts_) {
        const bool is_random = is<contents::Random>(*part.spec) || is<contents::Normal>(*part.spec);
        if (is_random && (!only_plain || part.values.empty())) all.push_back(part.field);
    }
    return all;
}

std::vector<Field> Contents::following_fields() const {
    std::vector<Field> all;
    for (const Part& part : parts_) {
        if (part.reads_buffers) all.push_back(part.field);
    }
    return all;
}

bool Contents::is_written_out() const {
    return whole_structs_ || std::ranges::any_of(parts_, [](const Part& part) {
               const auto* own = std::get_if<contents::Formula>(&part.spec->form);
               if (part.reads_buffers || own == nullptr) return !part.reads_buffers;
               const std::vector<std::string> names = names_in(own->formula.text);
               return own->formula.text != "0" &&
                      std::ranges::count(names, "i") + std::ranges::count(names, "size") == 0;
           });
}

std::pair<Number, Number> Contents::bounds(const Part& part, const Bindings& bindings) {
    const ElementType type = part.field.type;
    std::array<Number, 2> both{value_of(part.values[0], bindings),
                               value_of(part.values[1], bindings)};
    for (std::size_t i = 0; i < both.size(); ++i) {
        std::array<std::byte, 8> trial{};
        store(part, i, both.at(i), trial.data());
        if (!std::isfinite(both.at(i).value))
            formulas_of(*part.spec)[i]->refuse("a bound must be finite");
    }
    const auto& [low, high] = both;
    if (type.is_float() ? low.value > high.value : low.whole() > high.whole()) {
        part.spec->at.refuse("the bounds run backwards; write [{}, {}]", high.text(), low.text());
    }
    return {low, high};
}

void Contents::make(std::byte* to, std::uint64_t count, std::uint64_t first, const Draw& draw,
                    const Bindings& bindings) const {
    const std::uint64_t each = shape_.element_bytes();
    if (whole_structs_)
        return read_values(holder_text(*spec_), *whole_structs_, first * each, {to, count * each});
    if (shape_.structure) std::memset(to, 0, count * each);
    for (const Part& part : parts_)
        make_part(part, shape_.view(part.field, count, to), first, draw, bindings);
}

void Contents::make_part(const Part& part, const Array& piece, std::uint64_t first,
                         const Draw& draw, const Bindings& bindings) const {
    const std::uint64_t start = first * piece.components_each();
    // By name, so that a buffer keeps its values when others come and go.
    const RandomStream stream{draw, part.title + use_.stream, start,
                              shape_.count * piece.components_each() - 1};
    match(
        part.spec->form,
        [&](const contents::Formula& own) {
            std::get<Expression>(part.values[0])
                .fill(piece, start, bindings, [&](std::uint64_t index, const Number& value) {
                    if (use_.expected && piece.type.is_float()) return;
                    own.formula.refuse("for {}[{}], {}", part.title, index,
                                       piece.type.misfit(value));
                });
        },
        [&](const contents::List&) {
            for (std::uint64_t i = 0; i < piece.components(); ++i)
                store(part, start + i, value_of(part.values[start + i], bindings), piece.at(i));
        },
        [&](const contents::Random&) {
            if (part.values.empty()) return stream.plain(piece);
            const auto [low, high] = bounds(part, bindings);
            stream.uniform(piece, low, high);
        },
        [&](const contents::Normal& normal) {
            const double mean = value_of(part.values[0], bindings).value;
            const double deviation = value_of(part.values[1], bindings).value;
            if (!std::isfinite(mean + deviation) || deviation < 0)
                normal.deviation.refuse(
                    "a mean and a deviation must be finite, and the deviation not negative");
            if (!stream.normal(piece, mean, deviation))
                normal.deviation.refuse(
                    "in the buffer {}, the type {} cannot hold all that was drawn", part.title,
                    piece.type.scalar_name());
        },
        [&](const contents::File& file) {
            if (part.is_png)
                return read_png(file.path, shape_, first * piece.element_bytes(),
                                {piece.data, piece.bytes()});
            read_from_file(file.path, part.file, shape_.count, piece, first);
        },
        // The reader lets neither stand here.
        [](const contents::Reference&) {}, [](const contents::ByField&) {});
}

}  // namespace runner
