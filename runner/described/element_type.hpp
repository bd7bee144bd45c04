// OpenCL C's scalar and vector types, and arrays of them as a device lays them out.
#pragma once

#include "described/number.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runner {

enum class Scalar : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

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
    /// The bits of a float's significand.
    [[nodiscard]] int digits() const;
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

/// Elements in the host's memory. Components are counted without the gaps of 3-vectors.
struct Array {
    ElementType type;
    std::uint64_t count = 0;
    std::byte* data = nullptr;

    [[nodiscard]] std::uint64_t components() const { return count * type.lanes; }
    [[nodiscard]] std::uint64_t bytes() const { return count * type.bytes(); }
    [[nodiscard]] std::uint64_t offset(std::uint64_t component) const {
        return (type.lanes == 3 ? component + component / 3 : component) * type.scalar_bytes();
    }
    [[nodiscard]] std::byte* at(std::uint64_t component) const { return data + offset(component); }
};

inline std::uint64_t ElementType::scalar_bytes() const {
    const auto position = static_cast<unsigned>(scalar);
    return is_float() ? 2U << (position - static_cast<unsigned>(Scalar::f16))
                      : 1U << (position / 2);
}

}  // namespace runner
