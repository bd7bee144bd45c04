// A case's steps, ready to be carried out.
#pragma once

#include "described/arguments.hpp"
#include "described/contents.hpp"

#include <array>

namespace runner {

/// Far above real use. They make a mistaken workload fail at once.
namespace step_limits {

inline constexpr std::uint64_t written = 20'000;
inline constexpr std::uint64_t nesting = 10;
inline constexpr std::uint64_t commands = 1'000'000;
inline constexpr std::uint64_t passes = 10'000'000;

}  // namespace step_limits

struct Extents {
    std::size_t dimensions = 0;
    std::array<std::size_t, 3> global{};  ///< In whole groups.
    std::array<std::size_t, 3> local{};   ///< Zeros if the driver picks.
    std::array<std::size_t, 3> offset{};

    [[nodiscard]] bool empty() const;
};

struct ReadyStep {
    const StepSpec* spec = nullptr;
    std::vector<Argument> arguments;
    std::vector<Expression> global;
    std::vector<Expression> local;
    std::vector<Expression> offset;
    std::optional<Expression> count;
    std::optional<Expression> until;
    std::vector<ReadyStep> body;
    std::vector<std::size_t> buffers;
    std::optional<Contents> contents;
    std::unique_ptr<ArgumentSpec> fill_value;  ///< It is the one argument of a fill.

    /// Whether the step itself, leaving aside its body and `until`, reads buffers.
    bool reads_device = false;
    /// The loops, by depth, whose variables it or its body uses.
    std::set<std::size_t> loops_used;

    /// `required` is the kernel's own work-group size, if it has one.
    Extents extents(const Bindings& moment, std::span<const std::uint64_t> required = {});
};

/// `specs` and `scope` outlive the steps.
std::vector<ReadyStep> ready_steps(const std::vector<StepSpec>& specs, const Scope& scope);

/// Counts one iteration's commands and passes, and refuses at the step that goes past a limit.
struct StepCount {
    std::uint64_t commands = 0;
    std::uint64_t passes = 0;

    void add(const StepCount& each, std::uint64_t times, const StepSpec& step);
};

/// Walks through the steps without a device, and refuses what would fail whatever the buffers hold.
void rehearse(std::vector<ReadyStep>& steps);

}  // namespace runner
