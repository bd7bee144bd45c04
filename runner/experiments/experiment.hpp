// What all experiments have in common: they take cases and workers, and give a record for each
// case.
#pragma once

#include "supervisor/workers.hpp"

namespace runner {

struct Measured {
    Case shown;  ///< The plain case that gives this record, as a search's winner does.
    Record record;
};

class Experiment {
public:
    virtual ~Experiment() = default;
    /// In the order of the cases, whatever the workload and the driver do.
    [[nodiscard]] virtual std::vector<Measured> run(const Cases& cases, Workers& workers) const = 0;
};

}  // namespace runner
