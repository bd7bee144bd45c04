// The params, buffers and structs of a draft. Kernels share a name where they agree on what it is.
#pragma once

#include "config/config_writer.hpp"

#include <set>

namespace runner {

class DraftNames {
public:
    /// The job has a workload.
    explicit DraftNames(JobToWrite& job) : job_{&job} {}

    /// These return the name that it got.
    std::string param(const std::string& name, const Json& value, const std::string& comment = "");
    std::string buffer(BufferSpec spec, const std::string& comment, bool may_share);
    /// The last of them, which may hold the others.
    std::string structs(std::vector<StructSpec> specs);

    /// The `let` that counts a buffer of unknown length. No other gets its name.
    static constexpr const char* room = "room";

private:
    std::string claim(std::string name, const std::function<bool(const std::string&)>& is_same,
                      const std::function<void(const std::string&)>& add);

    JobToWrite* job_;
    std::set<std::string> taken_;
};

}  // namespace runner
