// Builds programs for one device, by the route that a case asks for, and keeps them.
#pragma once

#include "model/task.hpp"
#include "system/files.hpp"

#include <clrunner/opencl.hpp>

#include <map>
#include <string>

namespace runner {

struct ProgramRequest {
    fs::path folder;  ///< The plugin's kernels.
    std::string file;
    std::string defines{};  ///< "A=1 B=2"
    Build build = Build::source;
    std::string replacement{};  ///< The user's own .cl or .spv.
    std::string options{};
};

struct Program {
    cl::Program handle;
    std::string file;
    std::string route;
    std::string digest;  ///< Of the source with its includes, or of the SPIR-V module.
    double build_ns = 0;
    std::string cache;

    /// Fails the case, naming the kernels that there are, if this one is not among them.
    [[nodiscard]] cl::Kernel kernel(const std::string& name) const;
};

class Builder {
public:
    Builder(cl::Context context, cl::Device handle, Device device)
        : context_{std::move(context)}, handle_{std::move(handle)}, device_{std::move(device)} {}

    Program program(const ProgramRequest& request);

private:
    Program from_source(const ProgramRequest& request);
    Program from_spirv(const ProgramRequest& request);
    [[nodiscard]] cl::Program create_native(const std::string& module) const;
    template <class Create>
    Program build(Program program, const std::string& options, const Create& create);

    cl::Context context_;
    cl::Device handle_;
    Device device_;
    std::map<std::string, Program> built_;
};

}  // namespace runner
