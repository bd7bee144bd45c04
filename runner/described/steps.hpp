// A case's steps, ready to be carried out.
#pragma once

#include "described/arguments.hpp"
#include "described/contents.hpp"
#include "described/image_layout.hpp"

#include <array>

namespace runner {

/// Far above real use. They make a mistaken workload fail at once.
namespace step_limits {

inline constexpr std::uint64_t written = 100'000;
inline constexpr std::uint64_t nesting = 10;
inline constexpr std::uint64_t commands = 1'000'000;
inline constexpr std::uint64_t passes = 10'000'000;

}  // namespace step_limits

struct Extents {
    std::size_t dimensions = 0;
    std::array<std::size_t, 3> global{};  ///< In whole groups, unless it is ragged.
    std::array<std::size_t, 3> local{};   ///< Zeros if the driver picks.
    std::array<std::size_t, 3> offset{};
    std::size_t added_items = 0;  ///< By rounding up, summed over the dimensions.

    [[nodiscard]] bool empty() const;
};

struct ReadyStep;

struct ReadyLaunch {
    const step::Launch* spec;
    std::vector<Argument> arguments{};
    std::vector<Expression> global{};
    std::vector<Expression> local{};
    std::vector<Expression> offset{};

    /// `required` is the kernel's own work-group size, if it has one.
    [[nodiscard]] Extents extents(const Bindings& bindings,
                                  std::span<const std::uint64_t> required = {}) const;
};

struct ReadyLoop {
    Expression count;
    std::optional<Expression> until;
    std::vector<ReadyStep> body;
};

/// Buffers go by their positions.
struct ReadySwap {
    std::size_t first;
    std::size_t second;
};

struct ReadyCopy {
    std::size_t from;
    std::size_t to;
    std::optional<BoxFormulas> part{};
};

struct ReadyFill {
    std::size_t buffer;
    PassedValue value;
};

struct ReadyWrite {
    std::size_t buffer;
    Contents contents;
};

struct ReadyExpect {
    std::size_t buffer;
    Contents contents;
};

struct ReadyStep {
    std::variant<ReadyLaunch, ReadyLoop, ReadySwap, ReadyCopy, ReadyFill, ReadyWrite, ReadyExpect>
        action;
    const Written* at;
    /// Whether the step itself, leaving aside its body and `until`, reads buffers.
    bool reads_device = false;
    /// The loops, by depth, whose variables it or its body uses.
    std::set<std::size_t> loops_used{};

    [[nodiscard]] bool is_command() const {
        return !std::holds_alternative<ReadyLoop>(action) &&
               !std::holds_alternative<ReadySwap>(action) &&
               !std::holds_alternative<ReadyExpect>(action);
    }
};

/// Calls `visit` for each step of that kind, also in loops.
template <class Kind>
void for_each_ready(std::vector<ReadyStep>& steps, const auto& visit) {
    for (ReadyStep& step : steps) {
        if (auto* own = std::get_if<Kind>(&step.action)) visit(*own);
        if (auto* loop = std::get_if<ReadyLoop>(&step.action))
            for_each_ready<Kind>(loop->body, visit);
    }
}

/// `specs` and `scope` outlive the steps.
std::vector<ReadyStep> ready_steps(const std::vector<StepSpec>& specs, const Scope& scope);

/// Counts one iteration's commands and passes, and refuses at the step that goes past a limit.
struct StepCount {
    std::uint64_t commands = 0;
    std::uint64_t passes = 0;

    void add(const StepCount& each, std::uint64_t times, const ReadyStep& step);
};

/// Of the launches that can be known without a device.
struct LaunchTotals {
    double items = 0;
    bool is_rounded_up = false;  ///< Some range was not whole groups.
};

/// Walks through the steps without a device, and refuses what would fail whatever the buffers hold.
LaunchTotals rehearse(std::vector<ReadyStep>& steps);

/// The buffers that no step may change, once the arguments are fitted: kernels take them only as
/// `const`.
std::set<std::size_t> read_only_buffers(std::vector<ReadyStep>& steps, const Scope& scope);

}  // namespace runner
