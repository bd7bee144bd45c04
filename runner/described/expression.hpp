// A formula of a workload, ready to be worked out.
#pragma once

#include "described/scope.hpp"

#include <functional>
#include <memory>
#include <set>

namespace runner {

/// The values of a formula's variables, in the order of their names, and its buffers.
struct Bindings {
    std::span<const Number> variables{};
    BufferReader* reader = nullptr;
};

struct TypedFormula;

/// Faults are refused at their place in the formula. For one thread at a time.
class Expression {
public:
    enum class Use : std::uint8_t { elsewhere, contents };

    /// `scope` outlives it.
    Expression(const Written& written, const Scope& scope, std::vector<std::string> variables = {},
               Use use = Use::elsewhere);

    Number operator()(const Bindings& bindings = {}) const;
    /// `what` is named if it is no whole number from `least` on.
    std::uint64_t count(const char* what, std::uint64_t least, const Bindings& bindings = {}) const;
    [[nodiscard]] bool holds(const Bindings& bindings = {}) const;

    /// Stores its value for each value of its last variable from `first` on, on all cores. The
    /// reader is a `HostReader`. `on_misfit` hears of each value that the type cannot hold.
    void fill(const Array& piece, std::uint64_t first, const Bindings& bindings,
              const std::function<void(std::uint64_t, const Number&)>& on_misfit) const;

    [[nodiscard]] const Written& written() const;
    [[nodiscard]] Spelling spelling() const;
    [[nodiscard]] const std::set<std::size_t>& buffers_read() const;
    /// Those that it reads through `let`.
    [[nodiscard]] const std::set<std::size_t>& initial_contents_read() const;
    [[nodiscard]] const std::set<std::size_t>& variables_used() const;
    /// Whether its value is known already.
    [[nodiscard]] bool is_constant() const;

private:
    std::shared_ptr<const TypedFormula> formula_;
};

struct LetUse {
    std::set<std::size_t> buffers_read;
    std::uint64_t bytes = 0;  ///< Of the host's memory.
};

/// Refuses a fault in it, whether or not it is used.
LetUse inspect_let(const LetSpec& spec, const Scope& scope);

}  // namespace runner
