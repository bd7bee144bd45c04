// Checks for a plugin's `verify`. Each throws `Wrong` with the first difference.
#pragma once

#include <clrunner/failure.hpp>
#include <clrunner/parallel.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace clrunner {

/// Every `actual[i]` equals `expected(i)`, which may be called from several threads. NaN fails.
template <class Values, class Expected>
void expect_equal(const char* what, const Values& actual, const Expected& expected) {
    parallel_for(actual.size(), [&](std::uint64_t i) {
        const auto right = expected(i);
        if (actual[i] != right) throw Wrong{what, "[", i, "] is ", actual[i], ", not ", right};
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
            throw Wrong{what, "[", i, "] is ", actual[i], ", not ", right, " within ", bound};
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
        return text(actual, ", not ", static_cast<T>(value()), " within ",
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
    const double limit = 0x1p24 / (10 * std::sqrt(static_cast<double>(count)));
    return static_cast<std::uint32_t>(std::clamp(limit, 1.0, 1000.0));
}

}  // namespace clrunner
