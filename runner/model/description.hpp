// A workload written in YAML, as it was written: no expression in it has been worked out.
#pragma once

#include "model/failure.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runner {

/// An expression or a name. Empty text stands for one that is not given.
struct Written {
    std::string text;
    std::string place;  ///< file:line:column

    [[nodiscard]] bool given() const { return !text.empty(); }

    template <class... Arguments>
    [[noreturn]] void refuse(fmt::format_string<Arguments...> cause, Arguments&&... values) const {
        throw Refusal{"{}: {}", place, fmt::format(cause, std::forward<Arguments>(values)...)};
    }
};

enum class ContentsKind : std::uint8_t { none, random, list, formula, file, reference };
enum class ArgumentKind : std::uint8_t { bare, null, local, typed, bytes, any_buffer };
enum class StepKind : std::uint8_t { launch, loop, swap, fill, copy, write };

constexpr auto names_of(ContentsKind /*set*/) {
    return std::array{"none", "random", "list", "formula", "file", "reference"};
}
constexpr auto names_of(ArgumentKind /*set*/) {
    return std::array{"bare", "null", "local", "typed", "bytes", "any_buffer"};
}
constexpr auto names_of(StepKind /*set*/) {
    return std::array{"launch", "do", "swap", "fill", "copy", "write"};
}

struct ContentsSpec {
    ContentsKind kind = ContentsKind::none;
    Written at;                   ///< Its text is a file's path.
    std::vector<Written> values;  ///< A list's values, a formula, or the bounds of `random`.
};

struct BufferSpec {
    Written name;
    Written type;
    Written count;
    Written part_of;
    Written offset;
    ContentsSpec init;
    ContentsSpec expect;
    Written ulps;
    Written relative;
    Written absolute;
    std::string save;

    [[nodiscard]] bool has_init() const { return init.kind != ContentsKind::none; }
    [[nodiscard]] bool has_expect() const { return expect.kind != ContentsKind::none; }
    [[nodiscard]] bool expects_reference() const { return expect.kind == ContentsKind::reference; }
    [[nodiscard]] bool is_result() const { return has_expect() || !save.empty(); }
};

struct ArgumentSpec {
    ArgumentKind kind = ArgumentKind::bare;
    Written at;  ///< Its text is the type of a typed value.
    std::vector<Written> values;
};

/// A source that is compiled apart, and linked with a launch's own.
struct LinkedSource {
    std::string source;
    std::string build_options;

    auto operator<=>(const LinkedSource&) const = default;
};

struct StepSpec {
    StepKind kind = StepKind::launch;
    Written name;  ///< A launch's kernel, or a loop's variable. Every step has the place.

    std::vector<ArgumentSpec> arguments;
    std::vector<Written> global;
    std::vector<Written> local;
    std::vector<Written> offset;
    std::string source;
    std::optional<std::string> build_options;
    std::vector<LinkedSource> link;

    Written count;
    Written until;
    std::vector<StepSpec> body;

    std::vector<Written> buffers;  ///< Of a swap, a fill or a write; of a copy, from and to.
    ContentsSpec contents;         ///< Of a fill or a write.
};

struct DefineSpec {
    Written name;
    Written value;
    bool must_be_param = false;  ///< It was listed by name alone.
};

struct Description {
    /// Of the YAML's values, and so the same wherever its file is.
    std::string digest;
    std::string folder;
    std::string portable;  ///< The YAML on one line, with whole paths, and saving nothing.
    /// The kernels' file. With `code`, the config, in which that begins at `code_line`.
    std::string source;
    std::string code;
    std::uint64_t code_line = 1;

    std::vector<DefineSpec> defines;
    std::vector<BufferSpec> buffers;
    std::vector<StepSpec> steps;
    std::vector<StepSpec> reference;
    Written bytes;
    Written items;
    std::string unit = "items";
};

struct LaunchProgram {
    std::string file{};
    std::string options{};
    std::string include_root{};
    std::string code{};  ///< If not empty, the source itself, which lies in `file`.
};

/// What a launch builds. `of_job` holds what the job's settings ask for; a reference takes none.
LaunchProgram launch_program(const StepSpec& launch, const Description& description,
                             LaunchProgram of_job);

/// Calls `visit` for each step, and for each in its loops.
void for_each_step(const std::vector<StepSpec>& steps, const auto& visit) {
    for (const StepSpec& step : steps) {
        visit(step);
        for_each_step(step.body, visit);
    }
}

/// Of the steps and of the reference.
void for_each_launch(const Description& description, const auto& visit) {
    for (const auto* steps : {&description.steps, &description.reference}) {
        for_each_step(*steps, [&](const StepSpec& step) {
            if (step.kind == StepKind::launch) visit(step);
        });
    }
}

/// The files of `init`, `expect` and `write`.
std::vector<std::string> data_files(const Description& description);

}  // namespace runner
