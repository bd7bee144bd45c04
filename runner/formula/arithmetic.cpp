#include "formula/arithmetic.hpp"

namespace runner {
namespace {

using Wide = Operand::Wide;

/// Whole numbers are exact below this, which leaves `Wide` room for an estimate's error.
constexpr double whole_limit = 0x1p250;
constexpr std::int64_t longest_shift = 1023;

Operand small(double whole) {
    return Operand::of_whole(static_cast<std::int64_t>(whole));
}

bool equals_a_whole_number(const Operand& operand) {
    return std::abs(operand.real()) < whole_limit && operand.real() == std::floor(operand.real());
}

void refuse_if_rounded(const Operand& operand) {
    if (!operand.rounded) return;
    const Number number = operand.number();
    throw Refusal{"this needs an exact operand, not {}{}", number.text(), number.why_not_whole()};
}

Wide whole_operand(const Operand& operand) {
    refuse_if_rounded(operand);
    if (equals_a_whole_number(operand)) return operand.wide();
    throw Refusal{"shifts and operators on bits take whole numbers, not {}",
                  operand.number().text()};
}

Wide floor_quotient(const Wide& left, const Wide& right) {
    return left / right - (left % right != 0 && (left < 0) != (right < 0) ? 1 : 0);
}

Operand shifted(Operator sign, const Operand& value, const Operand& by) {
    const Wide whole = whole_operand(value);
    if (whole_operand(by) < 0 || by.real() > longest_shift)
        throw Refusal{"{} cannot be shifted by {}", value.number().text(), by.number().text()};
    const int places = static_cast<int>(by.real());
    if (sign == Operator::shift_right) {
        const auto bits = static_cast<unsigned>(std::min(places, std::ilogb(whole_limit)));
        return Operand{floor_quotient(whole, Wide{1} << bits)};
    }
    const double estimate = std::ldexp(value.real(), places);
    if (std::abs(estimate) >= whole_limit) return Operand::of_real(estimate, true);
    return whole == 0 ? Operand{} : Operand{whole * (Wide{1} << static_cast<unsigned>(places))};
}

/// As in two's complement, without an end to the bits.
Operand on_bits(Operator sign, const Wide& left, const Wide& right) {
    const auto in_both = [](const Wide& a, const Wide& b) -> Wide {
        if (a >= 0 && b >= 0) return a & b;
        if (a < 0 && b < 0) return -((-a - 1) | (-b - 1)) - 1;
        return a < 0 ? b - (b & (-a - 1)) : a - (a & (-b - 1));
    };
    const Wide common = in_both(left, right);
    if (sign == Operator::bit_and) return Operand{common};
    return Operand{left + right - (sign == Operator::bit_or ? common : 2 * common)};
}

/// Nothing if the result is no whole number within the limit. `estimate` is that of doubles.
std::optional<Operand> on_whole_numbers(Operator sign, const Operand& left, const Operand& right,
                                        double estimate) {
    if (!(std::abs(estimate) < whole_limit)) return std::nullopt;
    const bool all_small =
        left.is_small() && right.is_small() && std::abs(estimate) < last_exact_double;
    if (all_small && sign == Operator::divide) {
        return std::fmod(left.real(), right.real()) == 0 ? std::optional{small(estimate)}
                                                         : std::nullopt;
    }
    if (all_small && sign != Operator::power && sign != Operator::floor_divide)
        return small(estimate);
    const Wide x = left.wide();
    const Wide y = right.wide();
    switch (sign) {
        case Operator::add: return Operand{x + y};
        case Operator::subtract: return Operand{x - y};
        case Operator::multiply: return Operand{x * y};
        case Operator::divide: return x % y == 0 ? std::optional{Operand{x / y}} : std::nullopt;
        case Operator::floor_divide: return Operand{floor_quotient(x, y)};
        case Operator::remainder: return Operand{x % y};
        default: break;
    }
    if (abs(x) <= 1 && y != 0) return Operand{y % 2 == 0 ? abs(x) : x};
    if (y < 0) return std::nullopt;
    return Operand{Wide{pow(x, y.convert_to<unsigned>())}};
}

/// Rounding keeps the order of numbers, so only equal doubles need a closer look.
bool holds(Operator comparison, const Operand& left, const Operand& right) {
    if (left.real() == right.real() && !left.is_small() && equals_a_whole_number(left))
        return apply_to_reals(comparison, left.wide().compare(right.wide()), 0) != 0;
    return apply_to_reals(comparison, left.real(), right.real()) != 0;
}

Operand arithmetic(Operator sign, const Operand& left, const Operand& right) {
    const double estimate = apply_to_reals(sign, left.real(), right.real());
    const bool are_whole = left.is_whole() && right.is_whole();
    if (const auto exact = are_whole ? on_whole_numbers(sign, left, right, estimate) : std::nullopt)
        return *exact;
    const bool overflows = are_whole && std::abs(estimate) >= whole_limit && right.real() != 0;
    return Operand::of_real(estimate, overflows || left.rounds() || right.rounds());
}

Operand binary(Operator sign, const Operand& left, const Operand& right) {
    if (is_comparison(sign)) return Operand::of_whole(holds(sign, left, right) ? 1 : 0);
    if (sign == Operator::shift_left || sign == Operator::shift_right)
        return shifted(sign, left, right);
    if (takes_only_whole_numbers(sign))
        return on_bits(sign, whole_operand(left), whole_operand(right));
    if (sign == Operator::min || sign == Operator::max) {
        const Operator better = sign == Operator::min ? Operator::less : Operator::greater;
        return std::isnan(left.real()) || holds(better, right, left) ? right : left;
    }
    if (sign == Operator::remainder) refuse_if_rounded(left);
    const bool divides_whole_numbers =
        (sign == Operator::remainder || sign == Operator::floor_divide) && right.real() != 0 &&
        equals_a_whole_number(left) && equals_a_whole_number(right);
    if (divides_whole_numbers && (left.rounds() || right.rounds()))
        return arithmetic(sign, Operand{left.wide()}, Operand{right.wide()});
    const Operand result = arithmetic(sign, left, right);
    return sign == Operator::floor_divide ? apply(Operator::floor, result) : result;
}

Operand unary(Operator sign, const Operand& operand) {
    if (sign == Operator::invert) return Operand{-whole_operand(operand) - 1};
    Operand result = Operand::of_real(apply_to_reals(sign, operand.real(), 0));
    if (sign == Operator::logical_not || sign == Operator::is_nan) return small(result.real());
    const bool rounds_off = sign != Operator::negate && sign != Operator::abs;
    if (!operand.is_whole())
        return rounds_off && equals_a_whole_number(result) ? Operand{result.wide()} : result;
    if (result.real() == operand.real()) return operand;
    return operand.is_small() ? small(result.real()) : Operand{-operand.wide()};
}

}  // namespace

Operand::Operand(const Number& number)
    : Operand{number.exact && std::abs(number.value) >= last_exact_double
                  ? Operand{Wide{*number.exact}}
                  : Operand{number.value, number.exact.has_value(), number.rounded}} {}

Operand::Operand(const Wide& whole) : real_{whole.convert_to<double>()} {
    if (!is_small()) large_ = whole;
}

Operand Operand::of_whole(std::int64_t whole) {
    const Operand near{static_cast<double>(whole), true, false};
    return near.is_small() ? near : Operand{Wide{whole}};
}

Wide Operand::wide() const {
    if (large_) return *large_;
    if (std::abs(real_) < last_exact_double) return static_cast<std::int64_t>(real_);
    const int exponent = std::ilogb(real_) - std::ilogb(last_exact_double) + 1;
    return static_cast<std::int64_t>(std::ldexp(real_, -exponent)) *
           (Wide{1} << static_cast<unsigned>(exponent));
}

bool Operand::rounds() const {
    return large_ && of_real(real_).wide() != *large_;
}

Number Operand::number() const {
    constexpr double largest_number = 0x1p126;
    if (!is_whole_ || rounded || std::abs(real_) > largest_number)
        return {real_, std::nullopt, rounded};
    if (!large_) return Number::of(static_cast<std::int64_t>(real_));
    const Wide size = abs(*large_);
    const Whole whole = Whole{Wide{size >> 64U}.convert_to<std::uint64_t>()} << 64U |
                        Wide{size & UINT64_MAX}.convert_to<std::uint64_t>();
    return Number::of(*large_ < 0 ? -whole : whole);
}

Operand apply(Operator sign, const Operand& operand) {
    Operand result = unary(sign, operand);
    result.rounded = operand.rounded;
    return result;
}

Operand apply(Operator sign, const Operand& left, const Operand& right) {
    Operand result = binary(sign, left, right);
    result.rounded = result.rounded || left.rounded || right.rounded;
    return result;
}

}  // namespace runner
