// The host's type for each scalar, so that a loop over many values chooses it only once.
#pragma once

#include "described/element_type.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_half.h>

#include <bit>
#include <cmath>
#include <cstring>

namespace runner {

struct Half {
    Half() = default;
    explicit Half(double value) : bits{cl_half_from_double(value, CL_HALF_RTE)} {}
    explicit operator double() const { return cl_half_to_float(bits); }

    cl_half bits = 0;
};

/// The upper half of a float.
struct BrainFloat {
    BrainFloat() = default;
    explicit BrainFloat(double value) {
        if (std::isfinite(value) && value != 0) {
            const int last_place = std::max(std::ilogb(value), -126) - 7;
            value = std::ldexp(std::nearbyint(std::ldexp(value, -last_place)), last_place);
        }
        bits = static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(static_cast<float>(value)) >>
                                          16U);
    }
    explicit operator double() const { return std::bit_cast<float>(std::uint32_t{bits} << 16U); }

    std::uint16_t bits = 0;
};

/// Calls `use` with a zero of the host's type.
auto with_host_type(Scalar scalar, const auto& use) {
    switch (scalar) {
        case Scalar::i8: return use(std::int8_t{});
        case Scalar::u8: return use(std::uint8_t{});
        case Scalar::i16: return use(std::int16_t{});
        case Scalar::u16: return use(std::uint16_t{});
        case Scalar::i32: return use(std::int32_t{});
        case Scalar::u32: return use(std::uint32_t{});
        case Scalar::i64: return use(std::int64_t{});
        case Scalar::u64: return use(std::uint64_t{});
        case Scalar::f16: return use(Half{});
        case Scalar::bf16: return use(BrainFloat{});
        case Scalar::f32: return use(float{});
        case Scalar::f64: break;
    }
    return use(double{});
}

/// It need not be aligned.
template <class T>
T value_at(const std::byte* from) {
    T value{};
    std::memcpy(static_cast<void*>(&value), from, sizeof(value));
    return value;
}

}  // namespace runner
