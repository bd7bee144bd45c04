// Settles the entries of `let`, and makes their tables.
#include "described/blocks.hpp"
#include "described/expression.hpp"

#include <algorithm>

namespace runner {
namespace {

constexpr std::ptrdiff_t deepest_chain = 64;
constexpr std::uint64_t longest_table = std::uint64_t{1} << 30U;

SettledLet settled(const LetSpec& spec, const Scope& scope, bool sees_narrowed) {
    const bool is_array = spec.count.given();
    const std::uint64_t count = is_array ? Expression{spec.count, scope}.count("count", 1) : 1;
    if (count > longest_table)
        spec.count.refuse("an array of 'let' has at most 2^30 values, not {}", count);
    TypedFormula formula = type_formula(spec.formula, scope, {is_array ? "i" : ""}, sees_narrowed);
    if (is_array || !formula.buffers_read.empty() || !formula.initial_contents_read.empty())
        return {{}, std::make_unique<HostTable>(spec.name.text, count, std::move(formula))};
    make_tables(formula);
    const Operand value = evaluate(formula, formula.root, {});
    const NumberType type =
        value.is_whole() ? NumberType::whole : std::max(formula.root.type, NumberType::mixed);
    return {{.type = type, .value = value, .spelling = formula.root.spelling}, nullptr};
}

}  // namespace

const SettledLet& settle_let(const LetSpec& spec, const Scope& scope, bool in_contents) {
    const auto [entry, is_new] = scope.settled_lets.try_emplace({spec.name.text, in_contents});
    if (entry->second) return *entry->second;
    if (!is_new) spec.name.refuse("a cycle: {} depends on itself", spec.name.text);
    if (std::ranges::count_if(scope.settled_lets, [](const auto& one) { return !one.second; }) >
        deepest_chain)
        spec.name.refuse("entries of 'let' use each other deeper than the limit of {}",
                         deepest_chain);
    entry->second = std::make_shared<SettledLet>(settled(spec, scope, in_contents));
    return *entry->second;
}

void HostTable::make() {
    if (is_made_) return;
    const bool is_whole = formula.root.type == NumberType::whole;
    if (is_whole) wholes.resize(count);
    if (!is_whole) reals.resize(count);
    std::byte* data = is_whole ? reinterpret_cast<std::byte*>(wholes.data())
                               : reinterpret_cast<std::byte*>(reals.data());
    const Array values{{is_whole ? Scalar::i64 : Scalar::f64}, count, data};
    std::once_flag has_others;
    fill_by_formula(formula, values, 0, {{}, formula.scope->initial},
                    [&](std::uint64_t index, const Operand& value) {
                        const bool is_plain = formula.root.type == NumberType::real ||
                                              (!value.rounded && (is_whole || !value.rounds()));
                        if (is_plain && values.type.store(value.number(), values.at(index))) return;
                        std::call_once(has_others, [&] { others.resize(count); });
                        others[index] = value;
                    });
    is_made_ = true;
}

Operand HostTable::operator[](std::uint64_t index) const {
    if (!others.empty() && others[index]) return others[index].value();
    if (!wholes.empty()) return Operand::of_whole(wholes[index]);
    const Operand real =
        Operand::of_real(reals[index], std::abs(reals[index]) >= last_exact_double);
    const bool is_whole =
        formula.root.type == NumberType::mixed && real.real() == std::floor(real.real());
    return is_whole ? apply(Operator::floor, real) : real;
}

}  // namespace runner
