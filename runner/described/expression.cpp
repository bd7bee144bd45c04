#include "described/expression.hpp"

#include "described/blocks.hpp"

namespace runner {

Expression::Expression(const Written& written, const Scope& scope,
                       std::vector<std::string> variables, Use use)
    : formula_{std::make_shared<const TypedFormula>(
          type_formula(written, scope, std::move(variables), use == Use::contents))} {}

Number Expression::operator()(const Bindings& bindings) const {
    if (bindings.reader == nullptr && !buffers_read().empty()) {
        written().refuse("only contents and steps can read a buffer; length() gives its count");
    }
    make_tables(*formula_);
    return evaluate(*formula_, formula_->root, bindings).number();
}

std::uint64_t Expression::count(const char* what, std::uint64_t least,
                                const Bindings& bindings) const {
    const Number number = (*this)(bindings);
    const std::optional<Whole> whole = number.whole();
    if (whole && *whole >= least && *whole <= INT64_MAX) return static_cast<std::uint64_t>(*whole);
    const std::string value =
        number.text() == written().text ? number.text() : written().text + " = " + number.text();
    if (const std::string why = number.why_not_whole(); !why.empty())
        written().refuse("{} is {}{}", what, value, why);
    written().refuse("{} is {}, and must be from {} to 2^63 - 1", what, value, least);
}

bool Expression::holds(const Bindings& bindings) const {
    const Number number = (*this)(bindings);
    if (number.rounded)
        written().refuse("the condition rests on a number{}", number.why_not_whole());
    return number.value != 0;
}

void Expression::fill(const Array& piece, std::uint64_t first, const Bindings& bindings,
                      const std::function<void(std::uint64_t, const Number&)>& on_misfit) const {
    fill_by_formula(
        *formula_, piece, first, bindings, [&](std::uint64_t index, const Operand& value) {
            if (const Number number = value.number(); !piece.type.store(number, piece.at(index)))
                on_misfit(first + index, number);
        });
}

const Written& Expression::written() const {
    return formula_->written;
}

Spelling Expression::spelling() const {
    return formula_->root.spelling;
}

const std::set<std::size_t>& Expression::buffers_read() const {
    return formula_->buffers_read;
}

const std::set<std::size_t>& Expression::initial_contents_read() const {
    return formula_->initial_contents_read;
}

const std::set<std::size_t>& Expression::variables_used() const {
    return formula_->variables_used;
}

bool Expression::is_constant() const {
    return formula_->root.kind == Term::Kind::constant;
}

LetUse inspect_let(const LetSpec& spec, const Scope& scope) {
    const auto& table = settle_let(spec, scope, true).table;
    return table ? LetUse{table->formula.buffers_read, table->count * sizeof(double)} : LetUse{};
}

}  // namespace runner
