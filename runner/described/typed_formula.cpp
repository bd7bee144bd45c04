#include "described/typed_formula.hpp"

#include "described/evaluation.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <algorithm>

namespace runner {
namespace {

using Kind = Term::Kind;

struct Function {
    std::string_view name;
    std::size_t arguments;
    std::optional<Operator> meaning{};
    double (*of_reals)(double) = nullptr;
};

#define OF_REALS(name)                                                \
    Function {                                                        \
        #name, 1, std::nullopt, [](double x) { return std::name(x); } \
    }

constexpr std::array functions{OF_REALS(sqrt),
                               OF_REALS(exp),
                               OF_REALS(log),
                               OF_REALS(log2),
                               OF_REALS(sin),
                               OF_REALS(cos),
                               OF_REALS(tanh),
                               OF_REALS(erf),
                               Function{"abs", 1, Operator::abs},
                               Function{"floor", 1, Operator::floor},
                               Function{"ceil", 1, Operator::ceil},
                               Function{"round", 1, Operator::round},
                               Function{"isnan", 1, Operator::is_nan},
                               Function{"pow", 2, Operator::power},
                               Function{"xor", 2, Operator::bit_xor},
                               Function{"min", 2, Operator::min},
                               Function{"max", 2, Operator::max},
                               Function{"clamp", 3},
                               Function{"length", 1},
                               Function{"sizeof", 1},
                               Function{"sum", 3, Operator::add},
                               Function{"largest", 3, Operator::max},
                               Function{"smallest", 3, Operator::min}};

Term constant_term(const Operand& value, Spelling spelling = Spelling::integer) {
    const NumberType fraction =
        spelling == Spelling::integer ? NumberType::mixed : NumberType::real;
    return {.type = value.is_whole() ? NumberType::whole : fraction,
            .value = value,
            .spelling = spelling};
}

/// Of a result that is one of the two.
NumberType either_type(const Term& first, const Term& second) {
    return first.type == second.type ? first.type : NumberType::mixed;
}

NumberType result_type(Operator sign, const Term& first, const Term& last) {
    if (takes_only_whole_numbers(sign) || sign == Operator::logical_not || sign == Operator::is_nan)
        return NumberType::whole;
    if (sign == Operator::min || sign == Operator::max) return either_type(first, last);
    const NumberType widest = std::max(first.type, last.type);
    if (sign == Operator::divide) return std::max(widest, NumberType::mixed);
    const bool rounds_off = sign == Operator::floor_divide || sign >= Operator::floor;
    return rounds_off ? std::min(widest, NumberType::mixed) : widest;
}

class Typing {
public:
    Typing(TypedFormula& formula, bool in_contents)
        : formula_{&formula},
          scope_{formula.scope},
          visible_{formula.variables},
          in_contents_{in_contents} {}

    Term term(const Syntax& syntax) {
        switch (syntax.kind) {
            case Syntax::Kind::number: return number(syntax);
            case Syntax::Kind::name: return name(syntax);
            case Syntax::Kind::call: return call(syntax);
            case Syntax::Kind::read: return read(syntax);
            case Syntax::Kind::choice: return choice(syntax.at, terms(syntax));
            case Syntax::Kind::comparisons:
                return folded({Kind::comparisons, NumberType::whole, syntax.at, terms(syntax),
                               syntax.operators});
            default: return operation(syntax.operators[0], syntax.at, terms(syntax));
        }
    }

private:
    [[nodiscard]] Written placed(const Syntax& syntax) const {
        return {syntax.text, formula_->written.at(syntax.at).place};
    }

    std::vector<Term> terms(const Syntax& syntax) {
        std::vector<Term> all;
        all.reserve(syntax.operands.size());
        for (const Syntax& operand : syntax.operands) all.push_back(term(operand));
        return all;
    }

    static std::vector<Term> list(auto... operands) {
        std::vector<Term> all;
        (all.push_back(std::move(operands)), ...);
        return all;
    }

    /// Works out what depends on nothing. A fault is left for later, since it may never be reached.
    [[nodiscard]] Term folded(Term made) const {
        if (!std::ranges::all_of(made.operands,
                                 [](const Term& one) { return one.kind == Kind::constant; }))
            return made;
        try {
            Term constant = constant_term(evaluate(*formula_, made, {}), made.spelling);
            if (!constant.value.is_whole()) constant.type = std::max(made.type, NumberType::mixed);
            return constant;
        } catch (const Refusal&) {
            return made;
        }
    }

    [[nodiscard]] Term number(const Syntax& syntax) const {
        try {
            return constant_term(Operand{parse_number(syntax.text).value()},
                                 spelling_of(syntax.text));
        } catch (const Refusal& misspelt) {
            placed(syntax).refuse("{}", misspelt.what());
        }
    }

    Term name(const Syntax& syntax) {
        // The innermost wins.
        const auto variable = std::find(visible_.rbegin(), visible_.rend(), syntax.text);
        if (variable != visible_.rend()) {
            const auto position = static_cast<std::size_t>(visible_.rend() - variable) - 1;
            if (position < formula_->variables.size()) formula_->variables_used.insert(position);
            return {.kind = Kind::variable, .position = position};
        }
        const LetSpec* let = scope_->let(syntax.text);
        if (let == nullptr) {
            const auto [value, spelling] = scope_->constant(placed(syntax), visible_);
            return narrowed(syntax.text, constant_term(Operand{value}, spelling));
        }
        if (let->count.given())
            placed(syntax).refuse("{0} is an array; write {0}[INDEX]", syntax.text);
        const SettledLet& settled = settle_let(*let, *scope_, in_contents_);
        return settled.table ? lookup(syntax, *settled.table, {})
                             : narrowed(syntax.text, settled.constant);
    }

    [[nodiscard]] Term narrowed(const std::string& name, Term constant) const {
        if (!in_contents_ || !scope_->narrowed.contains(name)) return constant;
        const ElementType type{scope_->narrowed.at(name)};
        std::array<std::byte, 8> bytes{};
        const bool fits = type.store(constant.value.number(), bytes.data());
        if (!fits || type.load(bytes.data()) == constant.value.real()) return constant;
        return constant_term(Operand::of_real(type.load(bytes.data())), Spelling::single_float);
    }

    Term lookup(const Syntax& syntax, HostTable& table, Term index) {
        const TypedFormula& own = table.formula;
        for (const auto* buffers : {&own.buffers_read, &own.initial_contents_read}) {
            if (!in_contents_ && !buffers->empty())
                placed(syntax).refuse("{} reads a buffer, so only contents can use it",
                                      syntax.text);
            formula_->initial_contents_read.insert(buffers->begin(), buffers->end());
        }
        formula_->tables.insert(&table);
        return {.kind = Kind::lookup,
                .type = own.root.type,
                .at = syntax.at,
                .operands = list(std::move(index)),
                .table = &table,
                .spelling = own.root.spelling};
    }

    Term read(const Syntax& syntax) {
        const Written written = placed(syntax);
        if (const LetSpec* let = scope_->let(syntax.text)) {
            if (!let->count.given())
                written.refuse("{} is one value, and takes no index", syntax.text);
            if (!syntax.field.empty())
                written.refuse("{} holds numbers, which have no fields", syntax.text);
            return lookup(syntax, *settle_let(*let, *scope_, in_contents_).table,
                          term(syntax.operands[0]));
        }
        const std::size_t buffer = scope_->buffer(written);
        const Field field = scope_->buffers[buffer].field({syntax.field, written.place});
        const bool has_many = !field.name.empty() && (field.length > 0 || field.type.lanes > 1);
        if (has_many != (syntax.operands.size() == 2)) {
            written.refuse("the field {} {}", field.name,
                           has_many ? "has several values, and needs an index" : "takes no index");
        }
        formula_->buffers_read.insert(buffer);
        return {.kind = Kind::read,
                .type = field.type.is_float() ? NumberType::real : NumberType::whole,
                .at = syntax.at,
                .operands = terms(syntax),
                .position = buffer,
                .field = field};
    }

    [[nodiscard]] Term choice(std::size_t at, std::vector<Term> operands) const {
        const NumberType type = either_type(operands[1], operands[2]);
        const Spelling spelling = std::max(operands[1].spelling, operands[2].spelling);
        return folded({.kind = Kind::choice,
                       .type = type,
                       .at = at,
                       .operands = std::move(operands),
                       .spelling = spelling});
    }

    /// The right side is worked out only where the left leaves the answer open.
    [[nodiscard]] Term logic(Operator sign, std::size_t at, Term left, Term right) const {
        Term truth = folded({Kind::comparisons,
                             NumberType::whole,
                             at,
                             list(std::move(right), Term{}),
                             {Operator::not_equal}});
        if (sign == Operator::both)
            return choice(at, list(std::move(left), std::move(truth), Term{}));
        return choice(at,
                      list(std::move(left), constant_term(Operand::of_whole(1)), std::move(truth)));
    }

    [[nodiscard]] Term operation(Operator sign, std::size_t at, std::vector<Term> operands) const {
        if (sign == Operator::both || sign == Operator::either)
            return logic(sign, at, std::move(operands[0]), std::move(operands[1]));
        const NumberType type = result_type(sign, operands.front(), operands.back());
        const bool makes_whole =
            type == NumberType::whole || sign == Operator::floor_divide || sign >= Operator::floor;
        const Spelling spelling =
            makes_whole ? Spelling::integer
                        : std::max(operands.front().spelling, operands.back().spelling);
        const Kind kind = operands.size() == 1 ? Kind::unary : Kind::binary;
        return folded({.kind = kind,
                       .type = type,
                       .at = at,
                       .operands = std::move(operands),
                       .operators = {sign},
                       .spelling = spelling});
    }

    /// floor(a / b) of whole numbers is a // b, which has no fraction to round on its way.
    Term rounded_quotient(Operator sign, const Syntax& quotient, std::size_t at) {
        std::vector<Term> sides = terms(quotient);
        if (sides[0].type != NumberType::whole || sides[1].type != NumberType::whole)
            return operation(sign, at,
                             list(operation(Operator::divide, quotient.at, std::move(sides))));
        if (sign == Operator::floor) return operation(Operator::floor_divide, at, std::move(sides));
        sides[0] = operation(Operator::negate, at, list(std::move(sides[0])));
        return operation(Operator::negate, at,
                         list(operation(Operator::floor_divide, at, std::move(sides))));
    }

    [[nodiscard]] const Function& function_of(const Syntax& call) const {
        const Written name = placed(call);
        const auto* function = std::ranges::find(functions, call.text, &Function::name);
        if (function == functions.end()) {
            if (scope_->is_buffer(call.text))
                name.refuse("{0} is a buffer; write {0}[INDEX]", call.text);
            std::vector<std::string> known;
            known.reserve(functions.size());
            for (const Function& one : functions) known.emplace_back(one.name);
            name.refuse("unknown function '{}'{}", call.text, suggestion(call.text, known));
        }
        const std::size_t given = call.operands.size();
        if (function->arguments == 3 && function->meaning &&
            (given != 3 || call.operands[0].kind != Syntax::Kind::name))
            name.refuse("a {0} is written {0}(k, N, FORMULA), for k from 0 to N - 1", call.text);
        const bool takes_more = call.text == "min" || call.text == "max";
        if (given < function->arguments || (given > function->arguments && !takes_more)) {
            name.refuse("{} takes {}{}, not {}", call.text,
                        counted(function->arguments, "argument"), takes_more ? " or more" : "",
                        given);
        }
        return *function;
    }

    Term call(const Syntax& syntax) {
        const Function& function = function_of(syntax);
        const Syntax& first = syntax.operands[0];
        if (function.name == "length" || function.name == "sizeof")
            return constant_term(Operand{Number::of(measure(syntax))});
        if (function.arguments == 3 && function.meaning)
            return reduction(*function.meaning, syntax);
        if ((function.name == "floor" || function.name == "ceil") &&
            first.operators == std::vector{Operator::divide})
            return rounded_quotient(function.meaning.value(), first, syntax.at);
        std::vector<Term> operands = terms(syntax);
        if (function.of_reals != nullptr) {
            const Spelling spelling = operands[0].spelling;
            return folded({.kind = Kind::function,
                           .type = NumberType::real,
                           .at = syntax.at,
                           .operands = std::move(operands),
                           .function = function.of_reals,
                           .spelling = spelling});
        }
        if (operands.size() == 1)
            return operation(function.meaning.value(), syntax.at, std::move(operands));
        Term result = std::move(operands[0]);
        for (std::size_t i = 1; i < operands.size(); ++i) {
            const Operator sign = function.meaning.value_or(i == 1 ? Operator::max : Operator::min);
            result = operation(sign, syntax.at, list(std::move(result), std::move(operands[i])));
        }
        return result;
    }

    [[nodiscard]] std::uint64_t measure(const Syntax& call) const {
        const Written name = placed(call.operands[0]);
        if (call.operands[0].kind != Syntax::Kind::name) name.refuse("{} takes a name", call.text);
        if (call.text == "sizeof") {
            const auto structure = scope_->structure(name.text);
            return structure ? structure->bytes : scope_->type(name).bytes();
        }
        if (const LetSpec* let = scope_->let(name.text); let != nullptr && let->count.given())
            return settle_let(*let, *scope_, true).table->count;
        return scope_->buffers[scope_->buffer(name)].count;
    }

    Term reduction(Operator sign, const Syntax& syntax) {
        formula_->has_reduction = true;
        Term count = term(syntax.operands[1]);
        visible_.push_back(syntax.operands[0].text);
        Term each = term(syntax.operands[2]);
        visible_.pop_back();
        const NumberType type = each.type;
        const Spelling spelling = each.spelling;
        return {.kind = Kind::reduction,
                .type = type,
                .at = syntax.at,
                .operands = list(std::move(count), std::move(each)),
                .operators = {sign},
                .spelling = spelling};
    }

    TypedFormula* formula_;
    const Scope* scope_;
    std::vector<std::string> visible_;
    bool in_contents_;
};

}  // namespace

TypedFormula type_formula(const Written& written, const Scope& scope,
                          std::vector<std::string> variables, bool in_contents) {
    TypedFormula formula{written, &scope, std::move(variables)};
    // Alone, infinity may be spelt as YAML spells it.
    const bool is_special =
        lower_case(written.text).ends_with(".inf") || lower_case(written.text) == ".nan";
    const std::optional<Number> special =
        is_special && written.text.find('.') < 2 ? parse_number(written.text) : std::nullopt;
    formula.root = special ? constant_term(Operand{*special}, Spelling::double_float)
                           : Typing{formula, in_contents}.term(parse_formula(written));
    return formula;
}

}  // namespace runner
