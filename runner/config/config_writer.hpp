// The one writer of configs. What it writes reads back equal.
#pragma once

#include "json/json.hpp"
#include "model/description.hpp"
#include "system/files.hpp"

namespace runner {

struct JobToWrite {
    std::vector<std::string> remarks{};  ///< Comment lines at the head.
    Json settings = Json::object();      ///< The job's keys but `workload`, in their order.
    std::optional<Description> workload{};
    /// Comments at the ends of lines, by key: "verify", "params.n", "workload.buffers.x".
    TextMap comments{};
};

/// For a file in `folder`, from which it names the files that lie within that. Relative paths stay
/// as they are.
std::string config_yaml(const JobToWrite& job, const fs::path& folder);

/// One entry of a `jobs` list, which may lie in any folder.
std::string job_list_entry(const JobToWrite& job);

/// Sets its `origin.digest` and `origin.identity`.
void set_digests(Description& description);

}  // namespace runner
