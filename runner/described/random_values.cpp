#include "described/random_values.hpp"

#include "system/digest.hpp"
#include "system/host.hpp"

#include <clrunner/random.hpp>

#include <array>
#include <atomic>
#include <cmath>
#include <numbers>

namespace runner {
namespace {

/// `draw` takes the generator and an index.
template <class T>
bool draw_all(const RandomStream& stream, const Array& piece, const auto& draw) {
    const clrunner::Random random{stream.seed,
                                  std::stoull(digest_of(stream.name).substr(0, 16), nullptr, 16)};
    std::atomic all_fit{true};
    in_parts_on_all_cores(
        piece.components(), quick_values_per_thread, [&](std::uint64_t begin, std::uint64_t end) {
            std::array<T, 512> block{};
            for (std::uint64_t start = begin; start < end; start += block.size()) {
                const std::size_t count = std::min<std::uint64_t>(block.size(), end - start);
                for (std::size_t i = 0; i < count; ++i)
                    block[i] = draw(random, stream.first + start + i);
                if (!piece.store(start, std::span<const T>{block.data(), count})) all_fit = false;
            }
        });
    return all_fit;
}

}  // namespace

void RandomStream::uniform(const Array& piece, const Number& low, const Number& high) const {
    if (piece.type.is_float()) {
        const auto unused_bits = static_cast<unsigned>(64 - piece.type.digits());
        const double step = std::ldexp(1, -piece.type.digits());
        draw_all<double>(*this, piece, [&](const clrunner::Random& random, std::uint64_t index) {
            const auto steps =
                static_cast<std::int64_t>(random.at<std::uint64_t>(index) >> unused_bits) + 1;
            return std::lerp(low.value, high.value, static_cast<double>(steps) * step);
        });
        return;
    }
    __extension__ using Product = unsigned __int128;
    const Whole least = low.whole().value();
    const auto choices = static_cast<Product>(high.whole().value() - least + 1);
    draw_all<Whole>(*this, piece, [&](const clrunner::Random& random, std::uint64_t index) {
        return least + static_cast<Whole>(random.at<std::uint64_t>(index) * choices >> 64U);
    });
}

/// By the Box-Muller transform.
bool RandomStream::normal(const Array& piece, double mean, double deviation) const {
    return draw_all<double>(*this, piece, [&](const clrunner::Random& random, std::uint64_t index) {
        const double radius = std::sqrt(-2 * std::log(random.at<double>(2 * index)));
        const double angle = 2 * std::numbers::pi * random.at<double>(2 * index + 1);
        const double value = mean + deviation * radius * std::cos(angle);
        return piece.type.is_float() ? value : std::round(value);
    });
}

}  // namespace runner
