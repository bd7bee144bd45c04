// The values that a job's matrix is the product of.
#pragma once

#include "config/job_spec.hpp"
#include "model/case.hpp"

#include <map>
#include <string>
#include <vector>

namespace runner {

/// An axis that is empty or absent is one that the config does not set.
struct Axes {
    std::vector<std::shared_ptr<const Device>> devices;
    std::vector<std::string> selectors;  ///< What chose those.
    std::vector<std::string> drivers;    ///< Whose devices they chose among.
    std::vector<std::uint64_t> sizes;
    /// By row, and so in the order of the table.
    std::map<const Setting*, std::vector<Value>> settings;
    std::map<std::string, std::vector<Value>> params;

    [[nodiscard]] bool lacks_its_devices() const { return !selectors.empty() && devices.empty(); }

    /// The number of cases, or one above the limit if there are more.
    [[nodiscard]] std::uint64_t count() const;

    /// Case number `position`, without its job and id. Sizes change fastest and devices slowest.
    [[nodiscard]] Case at(std::uint64_t position) const;

    /// Whether each axis that is set holds the case's value.
    [[nodiscard]] bool contains(const Case& test_case) const;
};

/// All but the devices, which take a listing of the drivers.
Axes read_axes(const JobSpec& spec, const Workload& workload);

/// The settings that are no axes.
Job read_job(const JobSpec& spec, const std::shared_ptr<const Workload>& workload,
             const Axes& axes);

/// A relative -I folder starts beside the config that names it. The job keeps that place, so that
/// its cases run from anywhere.
void settle_include_root(const NodePtr& options, Job& job);

/// Files with one name are told apart by as many of their folders as it takes.
void label_alike_files(const std::vector<Value>& paths, TextMap& labels);

std::vector<std::uint64_t> default_sizes(const Workload& workload);

[[noreturn]] void refuse_parameter(const Entry& entry, const std::vector<const Workload*>& plugins);

}  // namespace runner
