// The files that a run's results depend on: plugins, kernels with their includes, and inputs.
#pragma once

#include "model/case.hpp"
#include "programs/launch_programs.hpp"
#include "programs/source.hpp"
#include "system/files.hpp"

#include <map>
#include <set>
#include <span>
#include <string>

namespace runner {

class RunFiles {
public:
    /// Reads them all.
    explicit RunFiles(std::span<const Case> cases);

    /// Of its library and its kernel folder.
    const std::string& plugin_digest(const Workload& workload);
    /// Of the case's `kernel` setting, and "" without one; or of its description with all its
    /// files.
    [[nodiscard]] std::string kernel_digest(const Case& test_case) const;
    /// Of the others, by kind and name, and so the same on every node.
    [[nodiscard]] TextMap digests() const;

    /// One run's records must not be of two versions of a file.
    void refuse_if_changed(const Case& test_case);

private:
    struct Watched {
        std::string stamp;  ///< Cheap to get, and different after any write.
        std::string digest;
    };

    struct Group {
        std::string digest;
        std::set<fs::path> files;
    };

    const std::string& watch(const fs::path& file);
    Group read_program(const SourceRequest& request);
    Group read_described(const Description& description, const LaunchProgram& asked);
    Group read_kernels(const Case& test_case);

    std::map<fs::path, Watched> watched_;
    std::map<std::string, Group> plugins_;
    std::map<std::string, Group> kernels_;
    std::map<std::string, std::set<std::string>> by_name_;
};

}  // namespace runner
