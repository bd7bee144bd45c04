// An expression of a workload, ready to be worked out. muparser does the arithmetic.
#pragma once

#include "described/scope.hpp"

#include <memory>
#include <set>
#include <span>

namespace runner {

/// Answers `x[…]`, for an index that is known to lie within the buffer.
class BufferReader {
public:
    virtual ~BufferReader() = default;
    virtual const std::byte* component(std::size_t buffer, std::uint64_t index) = 0;
};

/// The values of an expression's variables, in the order of their names, and its buffers.
struct Bindings {
    std::span<const double> variables{};
    BufferReader* reader = nullptr;
};

/// Faults are refused at the expression's place. For one thread at a time.
class Expression {
public:
    /// `scope` outlives it.
    Expression(const Written& written, const Scope& scope,
               const std::vector<std::string>& variables = {});
    Expression(Expression&&) noexcept;
    Expression& operator=(Expression&&) noexcept;
    ~Expression();

    Number operator()(const Bindings& moment = {});
    /// `what` is named if it is no whole number from `least` on.
    std::uint64_t count(const char* what, std::uint64_t least, const Bindings& moment = {});

    [[nodiscard]] const Written& written() const;
    [[nodiscard]] const std::set<std::size_t>& buffers_read() const;
    [[nodiscard]] const std::set<std::size_t>& variables_used() const;
    [[nodiscard]] bool has_sum() const;

private:
    class Compiled;
    std::unique_ptr<Compiled> compiled_;
};

}  // namespace runner
