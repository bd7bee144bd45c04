// Checks for a plugin's `verify`. Each throws `Wrong` with the first difference.
#pragma once

#include <clrunner/failure.hpp>
#include <clrunner/memory.hpp>
#include <clrunner/parallel.hpp>
#include <clrunner/random.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace clrunner {

namespace detail {

/// How the case's sums have been checked so far.
inline struct Checks {
    std::atomic<bool> too_wide;
    std::atomic<bool> exact;
} checks;

}  // namespace detail

/// Every `actual[i]` equals `expected(i)`, which may be called from several threads. NaN fails.
template <class Values, class Expected>
void expect_equal(const char* what, const Values& actual, const Expected& expected) {
    parallel_for(actual.size(), [&](std::uint64_t i) {
        const auto right = expected(i);
        if (actual[i] != right)
            throw Wrong{what, "[", i, "] is ", actual[i], poison_note(actual[i]), ", not ", right};
    });
}

/// Every `actual[i]` is within `relative` times its size of `expected(i)`. NaN fails.
template <class Values, class Expected>
void expect_near(const char* what, const Values& actual, const Expected& expected,
                 double relative) {
    parallel_for(actual.size(), [&](std::uint64_t i) {
        const auto right = expected(i);
        if (actual[i] == right) return;
        const double bound = relative * static_cast<double>(std::abs(right));
        if (!std::isfinite(bound) || !(std::abs(actual[i] - right) <= bound)) {
            throw Wrong{what,     "[",   i,          "] is ", actual[i], poison_note(actual[i]),
                        ", not ", right, " within ", bound};
        }
    });
}

/// A sum of floats in a wider type, which knows how far a correct sum in `T` may lie from it.
template <class T>
class ReferenceSum {
public:
    using Wide = std::conditional_t<std::is_same_v<T, float>, double, long double>;

    /// `depth` is the most roundings that one term passes through in the device's algorithm.
    explicit ReferenceSum(std::uint64_t depth)
        : relative_{std::expm1(static_cast<Wide>(depth) * unit_roundoff<T> +
                               own_depth * unit_roundoff<Wide>)} {}

    void add(Wide term) {
        recent_ += term;
        if (std::isfinite(term)) magnitude_ += std::abs(term);
        // Two levels keep this sum's own rounding far below that of the sum that it judges.
        if (++terms_ % fold_every == 0) {
            folded_ += recent_;
            recent_ = 0;
        }
    }

    [[nodiscard]] Wide value() const { return folded_ + recent_; }

    /// The second part allows for a device that flushes subnormal numbers to zero.
    [[nodiscard]] Wide bound() const {
        return relative_ * magnitude_ +
               2 * static_cast<Wide>(terms_) * std::numeric_limits<T>::min();
    }

    /// Whether the bound would let a term of half the mean size go missing.
    [[nodiscard]] bool could_lose_a_term() const {
        return magnitude_ > 0 && 2 * static_cast<Wide>(terms_) * relative_ >= 1;
    }

    /// NaN and infinities pass only where the terms themselves lead to them.
    [[nodiscard]] bool accepts(T actual) const {
        const Wide right = value();
        if (std::isfinite(right) && std::abs(actual - right) <= bound()) return true;
        if (std::isnan(right)) return std::isnan(actual);
        // Whether partial sums overflow depends on their order, which is the device's choice.
        const bool may_overflow = magnitude_ + bound() > std::numeric_limits<T>::max();
        return actual == right || (may_overflow && !std::isfinite(actual));
    }

    /// Says how `actual` differs, for a message.
    [[nodiscard]] std::string difference(T actual) const {
        return text(actual, poison_note(actual), ", not ", static_cast<T>(value()), " within ",
                    static_cast<float>(bound()));
    }

private:
    template <class Float>
    static constexpr Wide unit_roundoff = std::numeric_limits<Float>::epsilon() / 2;
    static constexpr std::uint64_t fold_every = 1U << 16U;
    static constexpr Wide own_depth = 2 * fold_every;

    Wide relative_;
    Wide folded_ = 0;
    Wide recent_ = 0;
    Wide magnitude_ = 0;
    std::uint64_t terms_ = 0;
};

/// Every `actual[i]` is the sum of the terms that `terms(i, sum)` passes to `sum.add`, as nearly as
/// `depth` roundings allow. Unlike a relative tolerance, this holds when the terms cancel.
template <class Values, class Terms>
void expect_sums(const char* what, const Values& actual, std::uint64_t depth, const Terms& terms) {
    const ReferenceSum<typename Values::value_type> empty{depth};
    parallel_for(actual.size(), [&](std::uint64_t i) {
        auto sum = empty;
        terms(i, sum);
        if (sum.could_lose_a_term() && !detail::checks.too_wide) detail::checks.too_wide = true;
        if (!sum.accepts(actual[i])) throw Wrong{what, "[", i, "] is ", sum.difference(actual[i])};
    });
}

/// The depth of a sum over a work-group that adds within segments of 16 items, and then over them.
constexpr std::uint64_t group_sum_depth(std::uint64_t items) {
    return 16 + items / 16 + 1;
}

/// The largest magnitude for `count` whole numbers of random sign at which an f32 sum is exact in
/// any order: 2^24 then lies more than ten standard deviations from zero.
inline std::uint32_t exact_sum_limit(std::uint64_t count) {
    detail::checks.exact = true;
    const double limit = 0x1p24 / (10 * std::sqrt(static_cast<double>(count)));
    return static_cast<std::uint32_t>(std::clamp(limit, 1.0, 1000.0));
}

/// Inputs for an exact pass. A bound that allows for rounding cannot see one term lost among
/// millions, or terms that were rounded first. These are whole numbers, none of them zero, and any
/// `count` neighbours add up exactly in a `T`, in any order. Two of those fill the mantissa.
template <class T>
class ExactTerms {
public:
    ExactTerms(Random random, std::uint64_t count)
        : random_{random},
          count_{count},
          // The two large terms take more than half of the range.
          limit_{exact_sum_limit(9 * count)},
          factor_limit_{static_cast<std::uint32_t>(std::sqrt(limit_))} {}

    /// Term `i` of a sum.
    [[nodiscard]] std::int64_t term(std::uint64_t i) const {
        if (is_at(i, 1)) return positive;
        return is_at(i, 2) ? negative : random_.nonzero(i, limit_);
    }

    /// The factors of term `i` of a sum of products. Past `count` they go on for further sums, so
    /// `left(row * count + column)` and `right(column)` serve a matrix and a vector.
    [[nodiscard]] std::int64_t left(std::uint64_t i) const {
        if (is_at(i, 1)) return positive;
        return is_at(i, 2) ? 1 : random_.nonzero(2 * i, factor_limit_);
    }
    [[nodiscard]] std::int64_t right(std::uint64_t i) const {
        if (is_at(i, 1)) return 1;
        return is_at(i, 2) ? negative : random_.nonzero(2 * i + 1, factor_limit_);
    }

private:
    static constexpr int digits = std::is_same_v<T, double> ? 53 : 24;
    // Their low bits alternate, and differ, so that rounding both does not cancel.
    static constexpr std::int64_t top = std::int64_t{1} << (digits - 1);
    static constexpr std::int64_t positive = (top + top / 6) | 1;
    static constexpr std::int64_t negative = -((top + top / 12) | 3);

    [[nodiscard]] bool is_at(std::uint64_t i, std::uint64_t thirds) const {
        return (i < count_ ? i : i % count_) == thirds * count_ / 3;
    }

    Random random_;
    std::uint64_t count_;
    std::uint32_t limit_;
    std::uint32_t factor_limit_;
};

}  // namespace clrunner
