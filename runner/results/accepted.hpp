// The levels that a history is held against: those that `runner accept` was told, in a file beside
// the nights, and those that each night knew, in its own folder.
#pragma once

#include "json/json.hpp"
#include "system/files.hpp"

#include <map>

namespace runner {

template <class T>
using ByIdAndPhase = std::map<std::string, std::map<std::string, T>>;

struct Acceptance {
    std::string at;       ///< When it was given.
    std::string run;      ///< The name of the latest folder at that time.
    std::string started;  ///< Of that run, which may since have been deleted.
    std::string note;
    ByIdAndPhase<double> levels_ns;  ///< A case without phases was failing or gone.
};

/// The oldest first.
std::vector<Acceptance> read_acceptances(const fs::path& history);
void add_acceptance(const fs::path& history, const Acceptance& acceptance);

/// A night keeps the accepted levels, so that they outlast the nights that showed them.
struct KeptLevel {
    double ns = 0;
    std::size_t nights = 0;  ///< That had a time since the last `accept`, deleted ones included.
};

/// None if the night has no such file.
std::optional<ByIdAndPhase<KeptLevel>> read_kept_levels(const fs::path& night);
Json kept_levels_json(const ByIdAndPhase<KeptLevel>& levels);

}  // namespace runner
