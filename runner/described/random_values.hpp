// Random values that depend only on the seed, the stream's name and their index.
#pragma once

#include "described/element_type.hpp"

namespace runner {

struct RandomStream {
    std::uint64_t seed;
    std::string name;
    std::uint64_t first;  ///< The index of the piece's first component.

    /// The type holds both bounds. A float is never `low`, unless it rounds to that.
    void uniform(const Array& piece, const Number& low, const Number& high) const;
    /// Rounded for an integer type. False if the type cannot hold one of them.
    [[nodiscard]] bool normal(const Array& piece, double mean, double deviation) const;
};

}  // namespace runner
