// The names that a case's expressions can use.
#pragma once

#include "described/element_type.hpp"
#include "model/description.hpp"
#include "model/value.hpp"

#include <string>
#include <vector>

namespace runner {

struct BufferShape {
    std::string name;
    ElementType type;
    std::uint64_t count = 0;
    bool has_init = false;
    std::optional<std::size_t> whole{};  ///< The buffer that this one is a part of.
    std::uint64_t offset = 0;            ///< In that, in bytes.

    [[nodiscard]] Array over(std::byte* data) const { return {type, count, data}; }
    [[nodiscard]] std::uint64_t components() const { return count * type.lanes; }
    [[nodiscard]] std::uint64_t bytes() const { return count * type.bytes(); }
    [[nodiscard]] std::uint64_t own_bytes() const { return whole ? 0 : bytes(); }
};

struct Scope {
    std::uint64_t size = 0;
    Values params;
    std::vector<BufferShape> buffers;  ///< Those that are settled so far.
    std::vector<std::string> all_buffers;

    [[nodiscard]] bool is_buffer(const std::string& name) const;
    /// Each of these refuses at the name's place, with the nearest name that there is.
    [[nodiscard]] std::size_t buffer(const Written& name) const;
    /// By its own name, or by that of a param that holds it.
    [[nodiscard]] ElementType type(const Written& name) const;
    /// `size` or a param. `others` are the names that the caller has tried.
    [[nodiscard]] Number constant(const Written& name, std::vector<std::string> others) const;
};

}  // namespace runner
