// Config files to a flat list of jobs: `defaults`, `jobs` and `config:` are settled here.
#pragma once

#include "config/job_spec.hpp"

#include <string>
#include <vector>

namespace runner {

struct ConfigFiles {
    std::vector<JobSpec> jobs;
    std::vector<std::string> paths;  ///< Every file that was read.
};

ConfigFiles read_config_files(const std::vector<std::string>& paths);

}  // namespace runner
