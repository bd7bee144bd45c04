// `versus`: which cases take turns with which. Each case of such a group is a side.
#pragma once

#include "config/axes.hpp"

namespace runner {

class VersusAxes {
public:
    /// Gives the job's `versus` its one spelling, or drops it if the job has one value there.
    void settle_axis(const JobSpec& spec, const Axes& axes, Job& job);
    /// One `versus` may stand over several jobs, and must compare something in one of them.
    void refuse_unused() const;

private:
    std::map<NodePtr, std::string> axes_;
    std::set<NodePtr> used_;
};

/// For a `plugin` that is a list: what stands for each path in an id.
TextMap plugin_build_labels(const JobSpec& spec,
                            const std::vector<std::shared_ptr<const Workload>>& builds);

std::size_t versus_group_of(Case test_case, const Axes& axes);

/// A side whose rivals are all filtered out or excluded stands alone.
void leave_lone_sides(std::vector<Case>& cases, std::vector<std::string>& warnings);

}  // namespace runner
