// The values that a job's matrix is the product of.
#pragma once

#include "config/job_spec.hpp"
#include "model/case.hpp"

#include <map>
#include <string>
#include <vector>

namespace runner {

/// An empty axis is one that the config does not set.
struct Axes {
    std::vector<std::shared_ptr<const Device>> devices;
    std::vector<std::uint64_t> sizes;
    std::vector<Build> builds;
    std::vector<Cache> caches;
    std::vector<Queue> queues;
    std::vector<LeadIn> lead_ins;
    std::vector<std::string> kernels;
    std::vector<std::string> build_options;
    std::map<std::string, std::vector<Value>> params;

    /// The number of cases, or one above the limit if there are more.
    [[nodiscard]] std::uint64_t count() const;

    /// Case number `position`, without its job and id. Sizes change fastest and devices slowest.
    [[nodiscard]] Case at(std::uint64_t position) const;

    /// Whether each axis that is set holds the case's value.
    [[nodiscard]] bool contains(const Case& which) const;
};

/// All but the devices, which take a listing of the drivers.
Axes read_axes(const JobSpec& spec, const Plugin& plugin);

/// The settings that are no axes.
Job read_job(const JobSpec& spec, const std::shared_ptr<const Plugin>& plugin, const Axes& axes);

std::vector<std::uint64_t> default_sizes(const Plugin& plugin);

[[noreturn]] void refuse_parameter(const Entry& entry, const std::vector<const Plugin*>& plugins);

}  // namespace runner
