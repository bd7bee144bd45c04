#include "described/blocks.hpp"

#include "described/columns.hpp"
#include "described/scalars.hpp"
#include "system/host.hpp"
#include "system/interrupt.hpp"

#include <algorithm>
#include <numeric>

namespace runner {
namespace {

/// `Int` holds the whole numbers.
template <class Int>
class Blocks {
public:
    Blocks(const TypedFormula& formula, const Bindings& bindings)
        : formula_{&formula}, bindings_{&bindings} {}

    /// False if it is left to another way.
    bool store(const Array& piece, std::uint64_t position, std::size_t count,
               std::uint64_t first_index) {
        rows_.count = count;
        rows_.variables.resize(formula_->variables.size());
        for (const std::size_t used : formula_->variables_used) {
            if (used + 1 < rows_.variables.size())
                rows_.variables[used].fill(static_cast<Int>(bindings_->variables[used].value));
        }
        std::iota(rows_.variables.back().begin(), rows_.variables.back().end(),
                  static_cast<Int>(first_index));
        try {
            return formula_->root.type == NumberType::whole ? store_as<Int>(piece, position)
                                                            : store_as<double>(piece, position);
        } catch (const NeedsExactness&) {
            return false;
        }
    }

private:
    /// For each of the values in hand, those of the variables.
    struct Rows {
        std::size_t count = 0;
        std::vector<Column<Int>> variables;
    };

    /// On the heap, since a long formula is a deep tree.
    template <class T>
    static std::unique_ptr<Column<T>> spare() {
        return std::make_unique_for_overwrite<Column<T>>();
    }

    template <class T>
    bool store_as(const Array& piece, std::uint64_t position) {
        const auto values = spare<T>();
        work_out(formula_->root, rows_, *values);
        if constexpr (std::is_same_v<T, double>)
            give_up_unless(piece.type.is_float() || all_are_small(*values, rows_.count));
        return piece.store(position, std::span<const T>{values->data(), rows_.count});
    }

    /// Converts the term's values, if its type is the other one.
    template <class T>
    void work_out(const Term& term, const Rows& rows, Column<T>& out) {
        constexpr bool wants_reals = std::is_same_v<T, double>;
        if ((term.type != NumberType::whole) == wants_reals) return in_own_type(term, rows, out);
        const auto own = spare<std::conditional_t<wants_reals, Int, double>>();
        in_own_type(term, rows, *own);
        convert(*own, out, rows.count);
    }

    static void convert(const Column<Int>& from, Column<double>& to, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) to[i] = static_cast<double>(from[i]);
        give_up_unless(all_are_small(to, count));
    }

    static void convert(const Column<double>& from, Column<Int>& to, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            give_up_unless(std::abs(from[i]) < last_exact_double);
            to[i] = static_cast<std::int64_t>(from[i]);
            give_up_unless(static_cast<double>(to[i]) == from[i]);
        }
    }

    template <class T>
    void in_own_type(const Term& term, const Rows& rows, Column<T>& out) {
        switch (term.kind) {
            case Term::Kind::constant:
                std::fill_n(out.begin(), rows.count,
                            as<T>(term.value, term.type == NumberType::real));
                break;
            case Term::Kind::variable:
                std::ranges::transform(std::span{rows.variables[term.position]}.first(rows.count),
                                       out.begin(),
                                       [](Int value) { return static_cast<T>(value); });
                break;
            case Term::Kind::read: read(term, rows, out); break;
            case Term::Kind::lookup: look_up(term, rows, out); break;
            case Term::Kind::function: call(term, rows, out); break;
            case Term::Kind::choice: choose(term, rows, out); break;
            case Term::Kind::reduction: reduce(term, rows, out); break;
            default: operate(term, rows, out);
        }
        if constexpr (std::is_same_v<T, double>) {
            if (term.type == NumberType::mixed) give_up_unless(all_are_small(out, rows.count));
        }
    }

    template <class T>
    static T as(const Operand& constant, bool is_real = false) {
        give_up_unless(!constant.rounded || is_real);
        if constexpr (std::is_same_v<T, double>) {
            return constant.real();
        } else {
            const std::optional<Whole> whole = constant.number().exact;
            if (!whole || static_cast<Int>(*whole) != *whole) throw NeedsExactness{};
            return static_cast<Int>(*whole);
        }
    }

    template <class T>
    void call(const Term& term, const Rows& rows, Column<T>& out) {
        if constexpr (std::is_same_v<T, double>) {
            work_out(term.operands[0], rows, out);
            for (std::size_t i = 0; i < rows.count; ++i) out[i] = term.function(out[i]);
        }
    }

    /// A comparison of doubles is whole, so its operands need not have its type.
    template <class T>
    void operate(const Term& term, const Rows& rows, Column<T>& out) {
        const bool on_reals = !takes_only_whole_numbers(term.operators[0]) &&
                              std::ranges::any_of(term.operands, [](const Term& operand) {
                                  return operand.type != NumberType::whole;
                              });
        if constexpr (!std::is_same_v<T, double>) {
            if (on_reals) {
                const auto truths = spare<double>();
                apply_operators(term, rows, *truths);
                return convert(*truths, out, rows.count);
            }
        }
        apply_operators(term, rows, out);
    }

    template <class T>
    void apply_operators(const Term& term, const Rows& rows, Column<T>& out) {
        work_out(term.operands[0], rows, out);
        if (term.operands.size() == 1)
            return apply_to_columns(term.operators[0], out, out, rows.count);
        if constexpr (std::is_same_v<T, double>) {
            if (term.operators[0] == Operator::remainder ||
                term.operators[0] == Operator::floor_divide)
                give_up_unless(all_are_small(out, rows.count));
        }
        auto right = spare<T>();
        work_out(term.operands[1], rows, *right);
        apply_to_columns(term.operators[0], out, *right, rows.count);
        for (std::size_t link = 1; link < term.operators.size(); ++link) {
            const auto left = std::exchange(right, spare<T>());
            work_out(term.operands[link + 1], rows, *right);
            apply_to_columns(term.operators[link], *left, *right, rows.count);
            apply_to_columns(Operator::min, out, *left, rows.count);
        }
    }

    std::unique_ptr<Column<Int>> indices(const Term& term, const Rows& rows, std::uint64_t end) {
        auto values = spare<Int>();
        work_out(term, rows, *values);
        bool all_inside = true;
        for (std::size_t i = 0; i < rows.count; ++i)
            all_inside &= (*values)[i] >= 0 && (*values)[i] < static_cast<Int>(end);
        give_up_unless(all_inside);
        return values;
    }

    std::unique_ptr<Column<Int>> offsets(const Term& read, const Rows& rows) {
        const BufferShape& buffer = formula_->scope->buffers[read.position];
        const Array view = buffer.view(read.field, buffer.count, nullptr);
        const auto within = [&view](Int component) {
            return static_cast<Int>(view.offset_within(static_cast<std::uint64_t>(component)));
        };
        auto found =
            indices(read.operands[0], rows, buffer.structure ? buffer.count : view.components());
        for (Int& index : std::span{*found}.first(rows.count))
            index = view.stride != 0 ? index * static_cast<Int>(view.stride) : within(index);
        if (read.operands.size() == 1) return found;
        const auto inner = indices(read.operands[1], rows, view.components_each());
        for (std::size_t i = 0; i < rows.count; ++i) (*found)[i] += within((*inner)[i]);
        return found;
    }

    template <class T>
    void read(const Term& term, const Rows& rows, Column<T>& out) {
        const auto from = offsets(term, rows);
        const std::byte* start = bindings_->reader->at(term.position, term.field.offset);
        with_host_type(term.field.type.scalar, [&]<class Stored>(Stored /*zero*/) {
            if constexpr (std::is_integral_v<Stored> != std::is_same_v<T, double>) {
                for (std::size_t i = 0; i < rows.count; ++i) {
                    const std::byte* bytes = start + static_cast<std::size_t>((*from)[i]);
                    // NOLINTNEXTLINE(bugprone-signed-char-misuse): OpenCL's char is a number.
                    out[i] = static_cast<T>(value_at<Stored>(bytes));
                }
            }
        });
        if (term.field.type.scalar == Scalar::u64)
            give_up_unless(std::ranges::min(std::span{out}.first(rows.count)) >= 0);
    }

    template <class T>
    void look_up(const Term& term, const Rows& rows, Column<T>& out) {
        const HostTable& table = *term.table;
        const auto at = indices(term.operands[0], rows, table.count);
        for (std::size_t i = 0; i < rows.count; ++i) {
            const auto index = static_cast<std::size_t>((*at)[i]);
            if (!table.others.empty() && table.others[index]) {
                give_up_unless(term.type == NumberType::whole);
                out[i] = as<T>(table[index]);
            } else {
                out[i] = table.wholes.empty() ? static_cast<T>(table.reals[index])
                                              : static_cast<T>(table.wholes[index]);
            }
        }
    }

    /// Each side is worked out only for the rows that take it.
    template <class T>
    void choose(const Term& term, const Rows& rows, Column<T>& out) {
        const auto condition = spare<double>();
        work_out(term.operands[0], rows, *condition);
        const auto values = spare<T>();
        for (const bool side : {true, false}) {
            std::vector<std::size_t> taken;
            taken.reserve(rows.count);
            for (std::size_t i = 0; i < rows.count; ++i) {
                if (((*condition)[i] != 0) == side) taken.push_back(i);
            }
            const Term& chosen = term.operands[side ? 1 : 2];
            if (taken.size() == rows.count) return work_out(chosen, rows, out);
            if (taken.empty()) continue;
            work_out(chosen, some_of(rows, taken), *values);
            for (std::size_t i = 0; i < taken.size(); ++i) out[taken[i]] = (*values)[i];
        }
    }

    static Rows some_of(const Rows& rows, const std::vector<std::size_t>& taken) {
        Rows some{taken.size(), std::vector<Column<Int>>(rows.variables.size())};
        for (std::size_t variable = 0; variable < rows.variables.size(); ++variable) {
            for (std::size_t i = 0; i < taken.size(); ++i)
                some.variables[variable][i] = rows.variables[variable][taken[i]];
        }
        return some;
    }

    /// Terms in a row that belong to one row's reduction.
    struct Run {
        std::size_t row;
        std::size_t length;
    };

    /// The terms of all rows follow each other through blocks, so short and long ones fill them.
    template <class T>
    void reduce(const Term& term, const Rows& rows, Column<T>& out) {
        const Operator sign = term.operators[0];
        const auto counts = indices(term.operands[0], rows, most_terms + 1);
        give_up_unless(sign == Operator::add ||
                       std::ranges::min(std::span{*counts}.first(rows.count)) > 0);
        std::vector<CompensatedSum> sums(rows.count);
        std::fill_n(out.begin(), rows.count, T{});
        Rows inner{0, std::vector<Column<Int>>(rows.variables.size() + 1)};
        const auto terms = spare<T>();
        std::size_t row = 0;
        for (Int k = 0; row < rows.count;) {
            heed_interruption();
            const std::vector<Run> runs = next_runs(rows, *counts, row, k, inner);
            if (inner.count > 0) work_out(term.operands[1], inner, *terms);
            std::size_t at = 0;
            for (const auto [owner, length] : runs) {
                const std::span<const T> own{&(*terms)[at], length};
                if (sign != Operator::add && inner.variables.back()[at] == 0) out[owner] = own[0];
                take_in(sign, own, out[owner], sums[owner]);
                at += length;
            }
        }
    }

    /// Fills `inner` from term `k` of `row` on, and moves those on.
    static std::vector<Run> next_runs(const Rows& rows, const Column<Int>& counts, std::size_t& row,
                                      Int& k, Rows& inner) {
        std::vector<Run> runs;
        for (inner.count = 0; inner.count < block_length && row < rows.count;) {
            const auto length = static_cast<std::size_t>(
                std::min(counts[row] - k, static_cast<Int>(block_length - inner.count)));
            for (std::size_t variable = 0; variable < rows.variables.size(); ++variable)
                std::fill_n(&inner.variables[variable][inner.count], length,
                            rows.variables[variable][row]);
            Int* const counters = &inner.variables.back()[inner.count];
            std::iota(counters, counters + length, k);
            if (length > 0) runs.push_back({row, length});
            inner.count += length;
            k += static_cast<Int>(length);
            if (k < counts[row]) continue;
            ++row;
            k = 0;
        }
        return runs;
    }

    static void take_in(Operator sign, std::span<const double> terms, double& total,
                        CompensatedSum& sum) {
        if (sign != Operator::add) {
            for (const double term : terms) total = apply_to_reals(sign, total, term);
            return;
        }
        CompensatedSum own = sum;
        for (const double term : terms) own.add(term);
        sum = own;
        total = own.total();
    }

    static void take_in(Operator sign, std::span<const Int> terms, Int& total,
                        CompensatedSum& /*sum*/) {
        for (const Int term : terms) {
            if (sign == Operator::add) give_up_unless(!__builtin_add_overflow(total, term, &total));
            if (sign != Operator::add)
                total = sign == Operator::min ? std::min(total, term) : std::max(total, term);
        }
    }

    const TypedFormula* formula_;
    const Bindings* bindings_;
    Rows rows_;
};

}  // namespace

void fill_by_formula(const TypedFormula& formula, const Array& piece, std::uint64_t first,
                     const Bindings& bindings,
                     const std::function<void(std::uint64_t, const Operand&)>& store_one) {
    make_tables(formula);
    const auto fill_part = [&](std::uint64_t begin, std::uint64_t end) {
        Blocks<std::int64_t> narrow{formula, bindings};
        Blocks<Whole> wide{formula, bindings};
        std::vector<Number> variables{bindings.variables.begin(), bindings.variables.end()};
        variables.resize(formula.variables.size());
        for (std::uint64_t start = begin; start < end; start += block_length) {
            heed_interruption();
            const std::size_t count = std::min<std::uint64_t>(block_length, end - start);
            if (narrow.store(piece, start, count, first + start) ||
                wide.store(piece, start, count, first + start))
                continue;
            for (std::uint64_t i = start; i < start + count; ++i) {
                variables.back() = Number::of(first + i);
                store_one(i, evaluate(formula, formula.root, {variables, bindings.reader}));
            }
        }
    };
    in_parts_on_all_cores(piece.components(), formula.has_reduction ? 1 : quick_values_per_thread,
                          fill_part);
}

}  // namespace runner
