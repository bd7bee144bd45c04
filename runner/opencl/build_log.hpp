// What a build leaves behind: what its log tells, and the files of --keep-builds.
#pragma once

#include "model/device.hpp"
#include "programs/source.hpp"

#include <clrunner/opencl.hpp>

#include <string>

namespace runner {

/// The options that make the driver's log tell a kernel's registers.
std::string log_options(const Device& device);

/// The log, or the one that the same build had before the driver's cache began to serve it.
std::string lasting_log(const std::string& log, const Device& device, const std::string& build,
                        const cl::Program& program);

/// PoCL renames the built-in functions, and then speaks of `'_cl_mix'` where the source has `mix`.
std::string with_source_names(const std::string& log, const Device& device);

/// The log without what the driver says of every kernel.
std::string warnings_in(const std::string& log);

/// 0 if the log does not tell.
std::uint64_t registers_in(const std::string& log, const std::string& kernel);

/// Does nothing if the folder is empty text.
class KeptBuild {
public:
    /// `recipe` tells this build from others of the file.
    KeptBuild(const fs::path& folder, const fs::path& file, const Device& device,
              const std::string& recipe);

    void save(const char* ending, std::string_view bytes) const;
    void save_source(const Source& source, const std::string& options) const;
    void save_built(const cl::Program& program, const std::string& log) const;

private:
    std::string stem_;
};

}  // namespace runner
