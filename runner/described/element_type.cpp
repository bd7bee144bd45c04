#include "described/element_type.hpp"

#include "text/text.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_half.h>
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <cstring>

namespace runner {
namespace {

constexpr std::array scalar_names{"char", "uchar", "short", "ushort", "int",   "uint",
                                  "long", "ulong", "half",  "float",  "double"};

template <class T>
T get(const std::byte* from) {
    T value{};
    std::memcpy(&value, from, sizeof(value));
    return value;
}

void put(auto value, std::byte* to) {
    std::memcpy(to, &value, sizeof(value));
}

}  // namespace

ElementType ElementType::with_sign(bool is_signed) const {
    if (is_float()) return *this;
    return {static_cast<Scalar>(static_cast<int>(scalar) / 2 * 2 + (is_signed ? 0 : 1)), lanes};
}

int ElementType::digits() const {
    if (scalar == Scalar::f16) return 11;
    return scalar == Scalar::f32 ? 24 : 53;
}

Whole ElementType::least() const {
    return is_signed() ? -most() - 1 : 0;
}

Whole ElementType::most() const {
    return (Whole{1} << (8 * scalar_bytes() - (is_signed() ? 1 : 0))) - 1;
}

std::string ElementType::name() const {
    return scalar_names.at(static_cast<std::size_t>(scalar)) +
           (lanes == 1 ? "" : std::to_string(lanes));
}

bool ElementType::store(const Number& number, std::byte* to) const {
    if (is_float()) {
        if (scalar == Scalar::f16) put(cl_half_from_double(number.value, CL_HALF_RTE), to);
        if (scalar == Scalar::f32) put(static_cast<float>(number.value), to);
        if (scalar == Scalar::f64) put(number.value, to);
        return !std::isinf(load(to)) || std::isinf(number.value);
    }
    const std::optional<Whole> whole = number.whole();
    if (!whole || *whole < least() || *whole > most()) return false;
    switch (scalar_bytes()) {
        case 1: put(static_cast<std::uint8_t>(*whole), to); break;
        case 2: put(static_cast<std::uint16_t>(*whole), to); break;
        case 4: put(static_cast<std::uint32_t>(*whole), to); break;
        default: put(static_cast<std::uint64_t>(*whole), to);
    }
    return true;
}

double ElementType::load(const std::byte* from) const {
    switch (scalar) {
        case Scalar::i8: return get<std::int8_t>(from);
        case Scalar::u8: return get<std::uint8_t>(from);
        case Scalar::i16: return get<std::int16_t>(from);
        case Scalar::u16: return get<std::uint16_t>(from);
        case Scalar::i32: return get<std::int32_t>(from);
        case Scalar::u32: return get<std::uint32_t>(from);
        case Scalar::i64: return static_cast<double>(get<std::int64_t>(from));
        case Scalar::u64: return static_cast<double>(get<std::uint64_t>(from));
        case Scalar::f16: return cl_half_to_float(get<cl_half>(from));
        case Scalar::f32: return get<float>(from);
        case Scalar::f64: break;
    }
    return get<double>(from);
}

Number ElementType::load_exactly(const std::byte* from) const {
    Number number{load(from)};
    if (scalar == Scalar::i64) number.exact = get<std::int64_t>(from);
    if (scalar == Scalar::u64) number.exact = get<std::uint64_t>(from);
    return number;
}

std::string ElementType::text(const std::byte* from) const {
    if (!is_float()) return load_exactly(from).text();
    const double value = load(from);
    if (std::isnan(value)) return "nan";
    if (scalar == Scalar::f16) return fmt::format("{:.5g}", value);
    return scalar == Scalar::f32 ? fmt::format("{}", static_cast<float>(value))
                                 : fmt::format("{}", value);
}

std::string ElementType::misfit(const Number& number) const {
    std::string start = fmt::format("the type {} cannot hold {}", scalar_name(), number.text());
    if (is_float()) return start;
    if (std::isfinite(number.value) && number.value != std::floor(number.value)) {
        return start + ", which is not a whole number; floor() drops a fraction";
    }
    return fmt::format("{}; it goes from {} to {}", start, least(), most());
}

const std::vector<ElementType>& element_types() {
    static const std::vector<ElementType> all = [] {
        std::vector<ElementType> types;
        for (std::size_t scalar = 0; scalar < scalar_names.size(); ++scalar) {
            for (const std::uint64_t lanes : {1U, 2U, 3U, 4U, 8U, 16U}) {
                types.push_back({static_cast<Scalar>(scalar), lanes});
            }
        }
        return types;
    }();
    return all;
}

std::optional<ElementType> element_type_named(std::string_view name) {
    const std::string plain = name == "unsigned" ? "uint" : replaced(name, "unsigned ", "u");
    for (const ElementType& type : element_types()) {
        if (plain.starts_with(scalar_names.at(static_cast<std::size_t>(type.scalar))) &&
            type.name() == plain) {
            return type;
        }
    }
    return std::nullopt;
}

}  // namespace runner
