#include "described/element_type.hpp"

#include "described/scalars.hpp"
#include "text/text.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <limits>

namespace runner {
namespace {

constexpr std::array scalar_names{"char", "uchar", "short", "ushort", "int",    "uint",
                                  "long", "ulong", "half",  "float",  "double", "bfloat16"};

/// False if a T cannot hold it.
template <class T, class From>
bool put(From number, std::byte* to) {
    T value{};
    bool fits = true;
    if constexpr (std::is_integral_v<T>) {
        using Limits = std::numeric_limits<T>;
        if constexpr (std::is_same_v<From, double>) {
            // The largest 64-bit values round up to the first that does not fit.
            fits = number == std::floor(number) && number >= static_cast<double>(Limits::min()) &&
                   number < static_cast<double>(Limits::max()) + 1;
        } else {
            fits = Whole{number} >= Limits::min() && Whole{number} <= Limits::max();
        }
        if (fits) value = static_cast<T>(number);
    } else {
        using Through = std::conditional_t<std::is_floating_point_v<T>, T, double>;
        value = T{static_cast<Through>(number)};
        fits = !std::isinf(static_cast<double>(value)) || std::isinf(static_cast<double>(number));
    }
    std::memcpy(to, &value, sizeof(value));
    return fits;
}

}  // namespace

ElementType ElementType::with_sign(bool is_signed) const {
    if (is_float()) return *this;
    return {static_cast<Scalar>(static_cast<int>(scalar) / 2 * 2 + (is_signed ? 0 : 1)), lanes};
}

int ElementType::digits() const {
    if (scalar_bytes() == 2) return scalar == Scalar::f16 ? 11 : 8;
    return scalar == Scalar::f32 ? 24 : 53;
}

int ElementType::least_exponent() const {
    if (scalar == Scalar::f16) return -14;
    return scalar == Scalar::f64 ? -1022 : -126;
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
    if (number.rounded && !is_float()) return false;
    return with_host_type(scalar, [&]<class T>(T /*zero*/) {
        return number.exact ? put<T>(*number.exact, to) : put<T>(number.value, to);
    });
}

bool Array::store(std::uint64_t first, const Numbers& numbers) const {
    const auto store_all = [&]<class T>(T /*zero*/, const auto& values) {
        const bool has_gaps = stride != 0 || type.lanes == 3;
        std::byte* const start = at(first);
        bool all_fit = true;
        for (std::size_t i = 0; i < values.size(); ++i)
            all_fit &= put<T>(values[i], has_gaps ? at(first + i) : start + i * sizeof(T));
        return all_fit;
    };
    return with_host_type(type.scalar, [&](auto zero) {
        return std::visit([&](const auto& values) { return store_all(zero, values); }, numbers);
    });
}

double ElementType::load(const std::byte* from) const {
    return with_host_type(
        scalar, [&]<class T>(T /*zero*/) { return static_cast<double>(value_at<T>(from)); });
}

Number ElementType::load_exactly(const std::byte* from) const {
    return with_host_type(scalar, [&]<class T>(T /*zero*/) {
        if constexpr (std::is_integral_v<T>) {
            return Number::of(value_at<T>(from));
        } else {
            return Number{static_cast<double>(value_at<T>(from))};
        }
    });
}

std::string ElementType::text(const std::byte* from) const {
    if (!is_float()) return load_exactly(from).text();
    const double value = load(from);
    if (std::isnan(value)) return "nan";
    if (scalar_bytes() == 2) return fmt::format("{:.5g}", value);
    return scalar == Scalar::f32 ? fmt::format("{}", static_cast<float>(value))
                                 : fmt::format("{}", value);
}

std::string ElementType::misfit(const Number& number) const {
    std::string start = fmt::format("the type {} cannot hold {}", scalar_name(), number.text());
    if (is_float()) return start;
    if (const std::string why = number.why_not_whole(); !why.empty()) return start + why;
    return fmt::format("{}; it goes from {} to {}", start, least(), most());
}

const std::vector<ElementType>& element_types() {
    static const std::vector<ElementType> all = [] {
        std::vector<ElementType> types;
        for (std::size_t scalar = 0; scalar + 1 < scalar_names.size(); ++scalar) {
            for (const std::uint64_t lanes : {1U, 2U, 3U, 4U, 8U, 16U}) {
                types.push_back({static_cast<Scalar>(scalar), lanes});
            }
        }
        types.push_back({Scalar::bf16});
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
