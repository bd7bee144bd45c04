#include "described/evaluation.hpp"

#include "system/interrupt.hpp"
#include "text/text.hpp"

namespace runner {
namespace {

class Evaluation {
public:
    Evaluation(const TypedFormula& formula, const Bindings& bindings)
        : formula_{&formula}, bindings_{&bindings} {}

    Operand value(const Term& term) {
        switch (term.kind) {
            case Term::Kind::constant: break;
            case Term::Kind::variable: return variable(term.position);
            case Term::Kind::read: return read(term);
            case Term::Kind::lookup:
                return (*term.table)[index(term, 0, term.table->count, term.table->name)];
            case Term::Kind::unary:
            case Term::Kind::binary: return operation(term);
            case Term::Kind::function:
                return Operand::of_real(term.function(value(term.operands[0]).real()));
            case Term::Kind::comparisons: return comparisons(term);
            case Term::Kind::choice: return choice(term);
            case Term::Kind::reduction: return reduction(term);
        }
        return term.value;
    }

private:
    [[noreturn]] void refuse(const Term& term, const std::string& fault) const {
        std::vector<std::string> where;
        for (const std::size_t used : formula_->variables_used) {
            if (used < bindings_->variables.size())
                where.push_back(formula_->variables[used] + " = " +
                                bindings_->variables[used].text());
        }
        formula_->written.at(term.at).refuse("{}{}", fault,
                                             where.empty() ? "" : " (at " + joined(where) + ")");
    }

    [[nodiscard]] Operand variable(std::size_t position) const {
        const std::size_t given = formula_->variables.size();
        return position < given ? Operand{bindings_->variables[position]}
                                : Operand::of_whole(counters_[position - given]);
    }

    Operand operation(const Term& term) {
        const Operator sign = term.operators[0];
        const bool needs_digits =
            takes_only_whole_numbers(sign) || sign == Operator::remainder ||
            sign == Operator::floor_divide ||
            (sign >= Operator::min && sign != Operator::logical_not && sign != Operator::is_nan);
        const auto operand = [&](const Term& own) {
            return needs_digits ? value(own) : nearly(own);
        };
        const Operand left = operand(term.operands[0]);
        const Operand right =
            term.kind == Term::Kind::binary ? operand(term.operands[1]) : Operand{};
        try {
            return checked(term, term.kind == Term::Kind::binary
                                     ? apply(term.operators[0], left, right)
                                     : apply(term.operators[0], left));
        } catch (const Refusal& fault) {
            refuse(term, fault.what());
        }
    }

    /// Where a double will do as it is. Only what grew from whole numbers alone stays marked.
    Operand nearly(const Term& term) {
        Operand result = value(term);
        if (term.type == NumberType::real) result.rounded = false;
        return result;
    }

    /// A double that was computed this large cannot stand for a whole number.
    static Operand checked(const Term& term, Operand result) {
        const bool is_large =
            std::abs(result.real()) >= last_exact_double && std::isfinite(result.real());
        if (term.kind != Term::Kind::unary && !result.is_whole() && is_large) result.rounded = true;
        return result;
    }

    std::uint64_t index(const Term& term, std::size_t operand, std::uint64_t count,
                        const std::string& of) {
        const Number number = value(term.operands[operand]).number();
        const std::optional<Whole> whole = number.whole();
        if (whole && *whole >= 0 && *whole < count) return static_cast<std::uint64_t>(*whole);
        if (const std::string why = number.why_not_whole(); !why.empty())
            refuse(term, fmt::format("{} has the index {}{}", of, number.text(), why));
        const char* what = term.kind == Term::Kind::read && operand == 0 ? "buffer" : "array";
        refuse(term, fmt::format("{}[{}] is outside the {}, which has {} values", of, number.text(),
                                 what, count));
    }

    Operand read(const Term& term) {
        const BufferShape& buffer = formula_->scope->buffers[term.position];
        const Array view = buffer.view(term.field, buffer.count, nullptr);
        std::uint64_t offset = term.field.offset;
        if (!buffer.structure) offset = view.offset(index(term, 0, view.components(), buffer.name));
        if (buffer.structure) offset += view.stride * index(term, 0, buffer.count, buffer.name);
        if (term.operands.size() > 1)
            offset += view.offset_within(index(term, 1, view.components_each(), term.field.name));
        return Operand{view.type.load_exactly(bindings_->reader->at(term.position, offset))};
    }

    Operand comparisons(const Term& term) {
        Operand left = nearly(term.operands[0]);
        Operand holds = Operand::of_whole(1);
        for (std::size_t i = 1; i < term.operands.size() && holds.real() != 0; ++i) {
            const Operand right = nearly(term.operands[i]);
            left.rounded = left.rounded || holds.rounded;
            holds = apply(term.operators[i - 1], left, right);
            left = right;
        }
        return holds;
    }

    Operand choice(const Term& term) {
        const Operand condition = nearly(term.operands[0]);
        Operand chosen = value(term.operands[condition.real() != 0 ? 1 : 2]);
        chosen.rounded = chosen.rounded || condition.rounded;
        return chosen;
    }

    Operand reduction(const Term& term) {
        const Operator sign = term.operators[0];
        const Number count = value(term.operands[0]).number();
        const Whole terms = count.whole().value_or(-1);
        if (terms < (sign == Operator::add ? 0 : 1) || terms > most_terms) {
            refuse(term, fmt::format("{} cannot have {} terms; the limit is 2^40",
                                     sign == Operator::add ? "a sum" : "largest or smallest",
                                     count.text()));
        }
        // In a sum, only the whole terms go here.
        Operand total = sign == Operator::add ? Operand{} : Operand::of_real(NAN);
        std::optional<CompensatedSum> fractions;
        counters_.emplace_back();
        for (std::int64_t k = 0; k < terms; ++k) {
            heed_interruption();
            counters_.back() = k;
            const Operand next = nearly(term.operands[1]);
            if (sign != Operator::add || next.is_whole()) {
                total = apply(sign, total, next);
                continue;
            }
            (fractions ? *fractions : fractions.emplace()).add(next.real());
            total.rounded = total.rounded || next.rounded;
        }
        counters_.pop_back();
        if (!fractions) return checked(term, total);
        fractions->add(total.real());
        return checked(term, Operand::of_real(fractions->total(), total.rounded || total.rounds()));
    }

    const TypedFormula* formula_;
    const Bindings* bindings_;
    std::vector<std::int64_t> counters_;  ///< Of the reductions around the term in hand.
};

}  // namespace

void make_tables(const TypedFormula& formula) {
    for (HostTable* table : formula.tables) table->make();
}

Operand evaluate(const TypedFormula& formula, const Term& term, const Bindings& bindings) {
    return Evaluation{formula, bindings}.value(term);
}

}  // namespace runner
