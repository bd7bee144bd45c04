// Random inputs that depend only on seed, stream and index: the same on any machine.
#pragma once

#include <clrunner/parallel.hpp>

#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>

namespace clrunner {

class Random {
public:
    Random(std::uint64_t seed, std::uint64_t stream) : key_{mix(mix(seed) + stream)} {}

    /// Any value of an integer type; a float from (0, 1], so that no element adds nothing.
    template <class T>
    [[nodiscard]] T at(std::uint64_t index) const {
        static_assert(std::is_arithmetic_v<T>);
        const std::uint64_t bits = mix(key_ + index * 0x9e3779b97f4a7c15U);
        if constexpr (std::is_floating_point_v<T>) {
            constexpr int digits = std::numeric_limits<T>::digits;
            const auto steps = static_cast<std::int64_t>(bits >> (64 - digits)) + 1;
            return static_cast<T>(steps) / static_cast<T>(std::int64_t{1} << digits);
        } else {
            return static_cast<T>(bits);
        }
    }

    /// A whole number from -limit to limit, and never 0.
    [[nodiscard]] std::int32_t nonzero(std::uint64_t index, std::uint32_t limit) const {
        const auto bits = at<std::uint64_t>(index);
        const auto magnitude = static_cast<std::int32_t>(((bits >> 32U) * limit) >> 32U) + 1;
        return magnitude * (1 - 2 * static_cast<std::int32_t>(bits & 1U));
    }

    template <class T>
    void fill(std::span<T> values) const {
        parallel_for(values.size(), [&](std::uint64_t i) { values[i] = at<T>(i); });
    }

private:
    // The SplitMix64 finaliser.
    static std::uint64_t mix(std::uint64_t bits) {
        bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
        bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
        return bits ^ (bits >> 31U);
    }

    std::uint64_t key_;
};

}  // namespace clrunner
