// Makes a buffer's contents: random, listed, from a formula or from a file.
#pragma once

#include "described/expression.hpp"
#include "described/npy.hpp"

#include <optional>

namespace runner {

/// The elements that a list or a file holds; nothing for other contents.
std::optional<std::uint64_t> elements_in(const ContentsSpec& spec, ElementType type);

class Contents {
public:
    struct Use {
        std::size_t buffer;
        /// Of the loops around it. A formula has `i` besides.
        std::vector<std::string> variables{};
        /// Tells this use's random values from those of the buffer's `init`.
        std::string stream{};
        /// An expected float may overflow, as the device's does.
        bool expected = false;
    };

    /// Refuses all that can be known without making the values. `spec` and `scope` outlive it.
    Contents(const ContentsSpec& spec, const Scope& scope, Use use);

    /// Fills `piece` with the elements from `first` on, on all cores. The reader must bear that.
    void make(const Array& piece, std::uint64_t first, std::uint64_t seed, const Bindings& moment);

    [[nodiscard]] const std::set<std::size_t>& buffers_read() const { return buffers_read_; }
    /// Whether it depends on neither loops nor buffers.
    [[nodiscard]] bool is_fixed() const { return !uses_loops_ && buffers_read_.empty(); }

private:
    void read_values();
    void note(const Expression& expression);
    void store(const Written& written, const Number& number, std::byte* to) const;
    [[nodiscard]] std::pair<Number, Number> bounds(const Bindings& moment);
    void make_random(const Array& piece, std::uint64_t first, std::uint64_t seed,
                     const Bindings& moment);
    void make_by_formula(const Array& piece, std::uint64_t first, const Bindings& moment);
    void read_from_file(const Array& piece, std::uint64_t first) const;

    const ContentsSpec* spec_;
    const Scope* scope_;
    Use use_;
    BufferShape shape_;
    /// A list's values, or the bounds of `random`. Those that are no plain numbers are expressions.
    std::vector<std::variant<Number, Expression>> values_;
    DataFile file_;
    std::set<std::size_t> buffers_read_;
    bool uses_loops_ = false;
    bool has_sum_ = false;
};

}  // namespace runner
