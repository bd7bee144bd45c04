// A device's arithmetic and launch roofs, measured by the sheet's plugins when a case first needs
// them.
#pragma once

#include "model/record.hpp"
#include "supervisor/workers.hpp"

#include <map>
#include <optional>
#include <string>

namespace runner {

/// For one thread.
class RoofMeter {
public:
    RoofMeter(Workers& workers, Warn warn) : workers_{&workers}, warn_{std::move(warn)} {}

    /// Empty, after a warning, if they cannot be measured.
    std::optional<Roofs> roofs_for(const Case& test_case, const Record& record);

private:
    using Rates = std::map<std::string, double>;

    /// The items per second of the plugin's phases, at their best; none if the case does not pass.
    const Rates& rates_of(const Case& beside, const std::string& plugin, std::uint64_t size,
                          const Values& params);

    Workers* workers_;
    Warn warn_;
    std::map<std::pair<std::string, Values>, Rates> measured_;  ///< By device and params.
};

}  // namespace runner
