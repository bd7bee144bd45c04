// What is particular to a job whose workload is written in YAML.
#pragma once

#include "config/job_spec.hpp"
#include "described/names_used.hpp"
#include "model/task.hpp"

#include <span>

namespace runner {

class DescribedJobs {
public:
    /// Its parameters are those of the job that the workload uses.
    std::shared_ptr<const Workload> workload_of(const JobSpec& spec);

private:
    struct Read {
        std::shared_ptr<const Description> description;
        NamesUsed names;
    };
    /// Many jobs may share one through `defaults`.
    std::map<NodePtr, Read> read_;
};

std::string default_name(const JobSpec& spec);

/// The arguments with which `runner` finds this job again.
std::vector<std::string> origin_arguments(const JobSpec& spec, const std::string& name);

/// Refuses a job that would check nothing without saying so, and a plugin's that says so.
void check_verification(const JobSpec& spec, const Job& job);

/// The cases are of one job. Refuses the first that cannot run, at the place of its fault.
std::vector<Planned> plan_described(std::span<const Case> cases);

}  // namespace runner
