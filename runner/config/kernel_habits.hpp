// What a kernel's source suggests about its launch and its arguments.
#pragma once

#include "config/kernel_text.hpp"
#include "model/signature.hpp"

#include <set>

namespace runner {

enum class IntegerRole : std::uint8_t { count, offset, stride, byte_stride, other };

class KernelHabits {
public:
    KernelHabits(const KernelText& text, const Signature& signature);

    [[nodiscard]] std::size_t dimensions() const { return dimensions_; }

    struct Side {
        std::uint64_t items = 1;
        std::string macro{};  ///< That gave them, if one did.
    };
    /// One for each dimension, or none if any group will do. `usual` is for a row of items.
    [[nodiscard]] std::vector<Side> group(std::uint64_t usual) const;

    /// Of a parameter, or of a struct's field.
    [[nodiscard]] IntegerRole role(const std::string& name) const;

    /// The power of `size` that no index into the buffer reaches, where the launch's extents and
    /// `counts` are `size`. None if the source does not show it.
    [[nodiscard]] std::optional<int> power_indexed(const std::string& buffer,
                                                   const std::set<std::string>& counts) const;
    /// Whether the buffer's values may become an index or end a loop.
    [[nodiscard]] bool steers(const std::string& buffer) const;
    /// Whether the pointer is used other than as `buffer[…]`.
    [[nodiscard]] bool is_passed_on(const std::string& buffer) const;
    [[nodiscard]] bool loops() const;
    [[nodiscard]] bool casts_to_integers() const;
    [[nodiscard]] bool is_constant(const std::string& buffer) const;

private:
    [[nodiscard]] bool asks(std::string_view functions, std::size_t dimension) const;
    [[nodiscard]] std::optional<Side> side_by_macro(std::size_t dimension) const;
    [[nodiscard]] bool bounds_an_id(const std::string& name) const;
    [[nodiscard]] std::optional<std::int64_t> largest(CodeSpan words,
                                                      const std::set<std::string>& counts,
                                                      int depth) const;
    [[nodiscard]] std::optional<std::int64_t> largest_of(const std::string& variable,
                                                         const std::set<std::string>& counts,
                                                         int depth) const;
    [[nodiscard]] std::set<std::string> made_from(const std::string& name) const;

    const KernelText* text_;
    const Signature* signature_;
    CodeWords body_;
    CodeWords reached_;
    std::size_t dimensions_ = 1;
};

}  // namespace runner
