// A folder of results folders as one table: each case on each night.
#pragma once

#include "judge/moved_kernels.hpp"
#include "results/accepted.hpp"
#include "results/run_folders.hpp"

#include <cmath>
#include <mutex>

namespace runner {

struct Night {
    std::string folder;
    std::string name;
    std::string started;
    TextMap circumstances;
    std::vector<std::string> filters;
    std::vector<std::string> excludes;
    bool whole = true;  ///< A case that it lacks is gone, unless the filters leave it out.
};

enum class NightlyStatus : std::uint8_t { absent, passed, failed, failed_as_expected, skipped };

struct PhaseNights {
    std::vector<float> log_times;  ///< The logarithm of each night's median; NaN for none.
    double tick_ns = HUGE_VAL;     ///< The finest step of the clock that any night has shown.
};

struct CaseNights {
    struct Entry {
        NightlyStatus status = NightlyStatus::absent;
        bool judged_slower = false;  ///< By its own night.
        std::uint32_t setup = 0;     ///< A position in the table's list.
        Telemetry telemetry{};
    };
    std::vector<Entry> entries;
    std::map<std::string, PhaseNights> phases;
    std::map<std::string, std::vector<float>>
        kernels;  ///< As `kernel_times` gives them, for each night.
};

/// What many records have in common.
struct Setup {
    std::string device;
    DeviceType device_type;
    TextMap circumstances;

    auto operator<=>(const Setup&) const = default;
};

class NightTable {
public:
    NightTable() = default;
    /// `history` is the folder with the acceptances.
    NightTable(const std::vector<DatedFolder>& runs, const fs::path& history, const Warn& warn);

    /// The night that is being judged, with what has been found so far.
    void add_latest(const fs::path& folder, const std::vector<Finding>& findings);

    /// What differs for this case between two nights on which it ran.
    [[nodiscard]] std::vector<std::string> changes(const CaseNights& of_case, std::size_t before,
                                                   std::size_t now) const;

    /// The same, after the kernels that moved if the phase has kernels.
    [[nodiscard]] std::vector<std::string> causes(const CaseNights& of_case,
                                                  const std::string& phase, std::size_t before,
                                                  std::size_t now) const;

    std::vector<Night> nights;  ///< The oldest first.
    std::map<std::string, CaseNights> cases;
    std::vector<Setup> setups;
    std::vector<Finding> latest_findings;  ///< Of the last night's own judgement.
    std::vector<Acceptance> acceptances;
    ByIdAndPhase<KeptLevel> kept_levels;  ///< Of the latest night that has kept any,
    std::size_t kept_after = 0;           ///< and how many of the nights it knew.

private:
    void read_night(std::size_t night, const fs::path& folder, const Warn& warn, std::mutex& mutex);
    /// Returns whether it is the case's first attempt of that night.
    bool add(std::size_t night, const Record& record, const Setup& setup);
    void note_findings(std::size_t night, const std::vector<Finding>& findings);

    std::map<Setup, std::uint32_t> setup_positions_;
};

}  // namespace runner
