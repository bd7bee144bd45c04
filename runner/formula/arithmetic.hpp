// What the operators of a formula mean. Whole numbers stay exact, or are marked as rounded.
#pragma once

#include "formula/number.hpp"
#include "formula/syntax.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include <cmath>

namespace runner {

/// A number within a formula. It is whole or a double, whichever its operands have made it.
class Operand {
public:
    using Wide = boost::multiprecision::int256_t;

    Operand() = default;
    explicit Operand(const Number& number);
    explicit Operand(const Wide& whole);
    static Operand of_real(double value, bool rounded = false) { return {value, false, rounded}; }
    static Operand of_whole(std::int64_t whole);

    /// The nearest, for a whole number.
    [[nodiscard]] double real() const { return real_; }
    [[nodiscard]] bool is_whole() const { return is_whole_; }
    /// A whole number that `real` holds, as it does all nearer to zero.
    [[nodiscard]] bool is_small() const { return is_whole_ && std::abs(real_) < last_exact_double; }
    /// Of a whole number, or a double that equals one.
    [[nodiscard]] Wide wide() const;
    /// Whether `real` is less than was known.
    [[nodiscard]] bool rounds() const;
    [[nodiscard]] Number number() const;

    bool rounded = false;  ///< As in `Number`.

private:
    Operand(double value, bool is_whole, bool is_rounded)
        : rounded{is_rounded}, real_{value}, is_whole_{is_whole} {}

    double real_ = 0;
    bool is_whole_ = true;
    std::optional<Wide> large_;  ///< Only for a whole number that is not small.
};

/// These throw a `Refusal` that has no place yet.
Operand apply(Operator sign, const Operand& operand);
Operand apply(Operator sign, const Operand& left, const Operand& right);

/// For an operator that also takes fractions. Comparisons give 0 or 1.
inline double apply_to_reals(Operator sign, double x, double y) {
    switch (sign) {
        case Operator::add: return x + y;
        case Operator::subtract: return x - y;
        case Operator::multiply: return x * y;
        case Operator::divide: return x / y;
        case Operator::floor_divide:
            return y == 0 || !std::isfinite(x) || !std::isfinite(y)
                       ? std::floor(x / y)
                       : std::round((x - std::fmod(x, y)) / y) -
                             static_cast<double>(std::fmod(x, y) != 0 && (x < 0) != (y < 0));
        case Operator::remainder: return std::fmod(x, y);
        case Operator::power: return std::pow(x, y);
        case Operator::min: return std::fmin(x, y);
        case Operator::max: return std::fmax(x, y);
        case Operator::less: return static_cast<double>(x < y);
        case Operator::less_equal: return static_cast<double>(x <= y);
        case Operator::greater: return static_cast<double>(x > y);
        case Operator::greater_equal: return static_cast<double>(x >= y);
        case Operator::equal: return static_cast<double>(x == y);
        case Operator::not_equal: return static_cast<double>(x != y);
        case Operator::negate: return -x;
        case Operator::logical_not: return static_cast<double>(x == 0);
        case Operator::abs: return std::abs(x);
        case Operator::floor: return std::floor(x);
        case Operator::ceil: return std::ceil(x);
        case Operator::round: return std::round(x);
        case Operator::is_nan: return static_cast<double>(std::isnan(x));
        default: return NAN;
    }
}

constexpr bool takes_only_whole_numbers(Operator sign) {
    return (sign >= Operator::shift_left && sign <= Operator::bit_xor) || sign == Operator::invert;
}

/// Its own rounding stays far below that of a sum in doubles.
class CompensatedSum {
public:
    void add(double term) {
        const double next = total_ + term;
        lost_ += std::abs(total_) >= std::abs(term) ? total_ - next + term : term - next + total_;
        total_ = next;
    }
    [[nodiscard]] double total() const { return std::isfinite(total_) ? total_ + lost_ : total_; }

private:
    double total_ = 0;
    double lost_ = 0;
};

}  // namespace runner
