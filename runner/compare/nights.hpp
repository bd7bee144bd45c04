// A folder of results folders as one table: each case on each night.
#pragma once

#include "results/glimpse.hpp"

#include <map>

namespace runner {

struct Night {
    std::string folder;
    std::string name;
    std::string started;
    std::string host;
    std::string runner;
    std::vector<std::string> filters;
    std::vector<std::string> excludes;
    bool whole = true;  ///< A case that it lacks is gone, unless the filters leave it out.
};

enum class Sight : std::uint8_t { unseen, not_run, passed, confirmed, failed, excused, skipped };

struct CaseNights {
    struct Entry {
        Sight sight = Sight::unseen;  ///< `confirmed` has passed, and its run has found it slower.
        std::uint32_t device = 0;     ///< Positions in the table's lists.
        std::uint32_t kernel = 0;
        std::uint32_t winner = 0;
        Telemetry telemetry{};
    };
    std::vector<Entry> entries;
    /// By phase, the logarithm of each night's median; NaN for none.
    std::map<std::string, std::vector<float>> times;
};

struct NightTable {
    std::vector<Night> nights;  ///< The oldest first.
    std::map<std::string, CaseNights> cases;
    std::vector<RecordedDevice> devices;
    std::vector<std::string> texts;  ///< Kernels' digests, and winners.

    /// What differs for this case between two nights on which it ran.
    [[nodiscard]] std::vector<std::string> changes(const CaseNights& which, std::size_t before,
                                                   std::size_t now) const;
};

NightTable read_nights(const std::vector<DatedFolder>& runs, const Warn& warn);

}  // namespace runner
