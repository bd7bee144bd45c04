// One case of a description, with all worked out that needs no device.
#pragma once

#include "described/differences.hpp"
#include "described/steps.hpp"

#include <set>

namespace runner {

struct ReadyBuffer {
    const BufferSpec* spec;
    std::optional<Contents> init{};
    std::optional<Contents> expect{};  ///< Not for `expect: reference`.
    Tolerance tolerance{};
};

/// Refuses the case at the place of its fault.
class Layout {
public:
    /// `given` outlives it.
    Layout(const Description& given, std::uint64_t size, Values params);
    Layout(const Layout&) = delete;
    Layout& operator=(const Layout&) = delete;
    ~Layout() = default;

    const Description& description;
    Scope scope;
    std::vector<ReadyBuffer> buffers;
    std::vector<ReadyStep> steps;
    std::vector<ReadyStep> reference;
    /// The defines, as lines of source. `build_options` may define the names first.
    std::string prelude;
    std::uint64_t work_bytes = 0;
    std::uint64_t work_items = 0;

private:
    void settle_shape(const BufferSpec& spec);
    void settle_contents(std::size_t index, const BufferSpec& spec);
};

/// The names that stand where a param can, so also its variables and some words that are text.
struct NamesUsed {
    std::set<std::string> all;
    /// In buffers, the work or the reference. The others cannot change what is expected.
    std::set<std::string> in_results;
    std::set<std::string> in_contents;  ///< In an `init` or an `expect`.
};

NamesUsed names_used(const Description& description);

}  // namespace runner
