// OpenCL C's scalar and vector types, and arrays of them as a device lays them out.
#pragma once

#include "formula/number.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace runner {

enum class Scalar : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64, bf16 };

struct ElementType {
    Scalar scalar = Scalar::f32;
    std::uint64_t lanes = 1;

    [[nodiscard]] std::uint64_t scalar_bytes() const;
    /// A 3-vector takes the room of four.
    [[nodiscard]] std::uint64_t bytes() const { return scalar_bytes() * (lanes == 3 ? 4 : lanes); }
    [[nodiscard]] bool is_float() const { return scalar >= Scalar::f16; }
    [[nodiscard]] bool is_signed() const { return is_float() || static_cast<int>(scalar) % 2 == 0; }
    /// The same but for an integer's sign.
    [[nodiscard]] ElementType with_sign(bool is_signed) const;
    /// As a kernel or NumPy has it, to which a bfloat16 is a ushort.
    [[nodiscard]] ElementType stored_as() const {
        return {scalar == Scalar::bf16 ? Scalar::u16 : scalar, lanes};
    }
    /// The bits of a float's significand, and the exponent of its least normal value.
    [[nodiscard]] int digits() const;
    [[nodiscard]] int least_exponent() const;
    /// Of an integer type.
    [[nodiscard]] Whole least() const;
    [[nodiscard]] Whole most() const;
    [[nodiscard]] std::string name() const;
    [[nodiscard]] std::string scalar_name() const { return ElementType{scalar}.name(); }

    /// Floats are rounded. False if the type cannot hold the number; a float is then infinite.
    bool store(const Number& number, std::byte* to) const;
    [[nodiscard]] double load(const std::byte* from) const;
    [[nodiscard]] Number load_exactly(const std::byte* from) const;
    /// With the digits that tell it from its neighbours.
    [[nodiscard]] std::string text(const std::byte* from) const;
    /// Why `store` returned false.
    [[nodiscard]] std::string misfit(const Number& number) const;

    bool operator==(const ElementType&) const = default;
};

std::optional<ElementType> element_type_named(std::string_view name);
/// All of them, by scalar and then by lanes.
const std::vector<ElementType>& element_types();

/// Many numbers of one kind.
using Numbers =
    std::variant<std::span<const std::int64_t>, std::span<const Whole>, std::span<const double>>;

/// Elements in the host's memory, or one field of each. Components are counted without the gaps of
/// 3-vectors.
struct Array {
    ElementType type;
    std::uint64_t count = 0;
    std::byte* data = nullptr;
    std::uint64_t stride = 0;  ///< Of a field, the size of its struct; else 0.
    std::uint64_t length = 1;  ///< Of a field that is an array.

    [[nodiscard]] std::uint64_t components_each() const { return length * type.lanes; }
    [[nodiscard]] std::uint64_t components() const { return count * components_each(); }
    [[nodiscard]] std::uint64_t element_bytes() const {
        return stride != 0 ? stride : type.bytes();
    }
    [[nodiscard]] std::uint64_t bytes() const { return count * element_bytes(); }
    /// From the start of an element, or of elements that have nothing between them.
    [[nodiscard]] std::uint64_t offset_within(std::uint64_t component) const {
        return (type.lanes == 3 ? component + component / 3 : component) * type.scalar_bytes();
    }
    [[nodiscard]] std::uint64_t offset(std::uint64_t component) const {
        if (stride == 0) return offset_within(component);
        return component / components_each() * stride +
               offset_within(component % components_each());
    }
    [[nodiscard]] std::byte* at(std::uint64_t component) const { return data + offset(component); }

    /// From component `first` on. False if the type cannot hold one of them.
    [[nodiscard]] bool store(std::uint64_t first, const Numbers& numbers) const;
};

inline std::uint64_t ElementType::scalar_bytes() const {
    const auto position = static_cast<unsigned>(scalar);
    if (scalar == Scalar::bf16) return 2;
    return is_float() ? 2U << (position - static_cast<unsigned>(Scalar::f16))
                      : 1U << (position / 2);
}

}  // namespace runner
