// A launch's arguments, and how they fit its kernel's signature.
#pragma once

#include "described/expression.hpp"
#include "model/signature.hpp"

#include <optional>

namespace runner {

class Argument {
public:
    enum class Kind : std::uint8_t { buffer, null, local, value, bytes };

    /// `spec` and `scope` outlive it.
    Argument(const ArgumentSpec& spec, const Scope& scope,
             const std::vector<std::string>& variables);

    /// Refuses it, naming both, unless the parameter can take it. A bare value gets its type here.
    void fit(const KernelParameter& parameter, const std::string& title);

    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] std::size_t buffer() const { return buffer_; }
    std::uint64_t local_bytes(const Bindings& moment) {
        return values.front().count("local", 1, moment);
    }
    /// Of a value or a struct; valid until the next call. Empty for a bare value before `fit`.
    std::span<const std::byte> bytes(const Bindings& moment);

    std::vector<Expression> values;

private:
    void read_hex();
    void check_lanes() const;
    [[nodiscard]] bool fits(const KernelParameter& parameter) const;
    [[nodiscard]] std::string text() const;

    const ArgumentSpec* spec_;
    Kind kind_ = Kind::value;
    std::size_t buffer_ = 0;
    std::optional<ElementType> type_;
    bool either_sign_ = false;
    std::vector<std::byte> bytes_;
};

/// "global float* x"
std::string parameter_text(const KernelParameter& parameter);
/// "saxpy(global float* x, int n)"
std::string signature_text(const Signature& signature);

}  // namespace runner
