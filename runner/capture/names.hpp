// Names and types for what a program knew only by handles.
#pragma once

#include <set>

#include "capture/recording.hpp"

namespace runner {

class Names {
public:
    explicit Names(std::set<std::string> taken = {}) : taken_{std::move(taken)} {}

    /// An identifier like `wanted` that has not been given out.
    std::string fresh(const std::string& wanted);

private:
    std::set<std::string> taken_;
};

/// The nearest to `wanted` of which the region holds whole elements.
ElementType fitting_type(ElementType wanted, const Region& region);

/// After the first parameter that each is passed for. A buffer that is passed only in parts gets
/// `whole_suffix`.
void name_buffers(Recording& recording, Names& names, const std::string& whole_suffix);

/// One scalar of the type, as a number that reads back to the same bits, if there is one.
std::optional<std::string> scalar_text(ElementType type, std::string_view bytes);

}  // namespace runner
