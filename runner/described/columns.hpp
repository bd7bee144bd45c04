// The operators of a formula on many numbers at once. Each gives what `apply` gives, or throws
// `NeedsExactness`.
#pragma once

#include "formula/arithmetic.hpp"

#include <array>

namespace runner {

struct NeedsExactness {};

inline void give_up_unless(bool all_is_well) {
    if (!all_is_well) throw NeedsExactness{};
}

inline constexpr std::size_t block_length = 512;

template <class T>
using Column = std::array<T, block_length>;

/// Calls `use` with the operator as a constant, so that its loop is compiled for that one alone.
template <int position = 0>
void with_operator(Operator sign, const auto& use) {
    constexpr auto own = static_cast<Operator>(position);
    if (sign == own) return use(std::integral_constant<Operator, own>{});
    if constexpr (own != Operator::is_nan) with_operator<position + 1>(sign, use);
}

template <class Int>
bool raise(Int& base, Int exponent) {
    constexpr int longest = 8 * sizeof(Int);
    if (exponent < 0 || exponent > longest) return false;
    const Int factor = std::exchange(base, 1);
    for (; exponent > 0; --exponent) {
        if (__builtin_mul_overflow(base, factor, &base)) return false;
    }
    return true;
}

template <class Int>
bool divide(Operator sign, Int& x, Int y) {
    if (y == 0 || y == -1) return false;
    const Int rest = x % y;
    x = sign == Operator::remainder ? rest : x / y - (rest != 0 && (rest < 0) != (y < 0) ? 1 : 0);
    return true;
}

/// Replaces `x` by the result. False where an `Int` does not hold that.
template <Operator sign, class Int>
bool apply_in_place(Int& x, Int y) {
    constexpr int longest_shift = 8 * sizeof(Int) - 2;
    const bool can_shift = y >= 0 && y <= longest_shift;
    switch (sign) {
        case Operator::add: return !__builtin_add_overflow(x, y, &x);
        case Operator::subtract: return !__builtin_sub_overflow(x, y, &x);
        case Operator::multiply: return !__builtin_mul_overflow(x, y, &x);
        case Operator::floor_divide:
        case Operator::remainder: return divide(sign, x, y);
        case Operator::power: return raise(x, y);
        case Operator::shift_left: return can_shift && !__builtin_mul_overflow(x, Int{1} << y, &x);
        case Operator::shift_right: x >>= can_shift ? y : 0; return can_shift;
        case Operator::negate: return !__builtin_sub_overflow(0, x, &x);
        case Operator::abs: return x >= 0 || !__builtin_sub_overflow(0, x, &x);
        case Operator::bit_and: x &= y; break;
        case Operator::bit_or: x |= y; break;
        case Operator::bit_xor: x ^= y; break;
        case Operator::invert: x = ~x; break;
        case Operator::min: x = std::min(x, y); break;
        case Operator::max: x = std::max(x, y); break;
        case Operator::logical_not: x = static_cast<Int>(x == 0); break;
        case Operator::is_nan: x = 0; break;
        default: break;
    }
    if constexpr (is_comparison(sign))
        x = static_cast<Int>(
            apply_to_reals(sign, static_cast<int>(x > y) - static_cast<int>(x < y), 0));
    return true;
}

/// An operator of one operand ignores `right`.
template <class T>
void apply_to_columns(Operator sign, Column<T>& left, const Column<T>& right, std::size_t count) {
    with_operator(sign, [&](auto own) {
        bool all_is_well = true;
        for (std::size_t i = 0; i < count; ++i) {
            if constexpr (std::is_same_v<T, double>) {
                left[i] = apply_to_reals(own, left[i], right[i]);
            } else {
                all_is_well &= apply_in_place<decltype(own)::value>(left[i], right[i]);
            }
        }
        give_up_unless(all_is_well);
    });
}

/// Whether a double holds every whole number up to each of them. NaN and infinity pass.
inline bool all_are_small(const Column<double>& values, std::size_t count) {
    bool all = true;
    for (std::size_t i = 0; i < count; ++i)
        all &= !(std::abs(values[i]) >= last_exact_double) || std::isinf(values[i]);
    return all;
}

}  // namespace runner
