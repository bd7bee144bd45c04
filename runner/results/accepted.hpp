// What `runner accept` has been told, in a file beside the results folders.
#pragma once

#include "system/files.hpp"

#include <map>
#include <string>
#include <vector>

namespace runner {

struct Acceptance {
    std::string at;       ///< When it was given.
    std::string run;      ///< The name of the latest folder at that time.
    std::string started;  ///< Of that run, which may since have been deleted.
    std::string note;
    /// By id and phase. A case without phases was failing or gone.
    std::map<std::string, std::map<std::string, double>> levels_ns;
};

/// The oldest first.
std::vector<Acceptance> read_acceptances(const fs::path& history);

/// The file has either all that it had, or this too, whatever happens.
void add_acceptance(const fs::path& history, const Acceptance& acceptance);

/// A script that lists all of a history's entries names this one too.
bool is_acceptance_file(const fs::path& path);

}  // namespace runner
