// Builds programs for one device, by the route that a case asks for, and keeps them.
#pragma once

#include "model/description.hpp"
#include "model/device.hpp"
#include "model/failure.hpp"
#include "model/signature.hpp"
#include "opencl/build_log.hpp"
#include "programs/include_path.hpp"
#include "programs/modules.hpp"

#include <clrunner/opencl.hpp>

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace runner {

struct ProgramRequest {
    fs::path folder{};  ///< The plugin's kernels.
    std::string file{};
    std::string defines{};  ///< "A=1 B=2"
    Build build = Build::source;
    std::string replacement{};  ///< The user's own .cl or .spv.
    std::string options{};
    fs::path include_root{};
    std::string appendix{};  ///< Source that follows the file's.
    /// As in `SourceRequest`.
    std::string prelude{};
    std::string code{};
    std::uint64_t code_line = 1;
    bool compiles = false;  ///< A SPIR-V build makes its module from `replacement`.
    fs::path keep_in{};     ///< The folder of --keep-builds.
    std::vector<LinkedSource> link{};
    fs::path edits{};
};

struct Program {
    cl::Program handle;
    std::string file;
    Route route = Route::source;
    std::string digest;  ///< Of the source with its includes, or of the SPIR-V module.
    double build_ns = 0;
    BuildCache cache = BuildCache::unknown;
    std::string log;
    /// Equal for two programs of the same text and options, whatever their files are called.
    std::size_t content_hash = 0;
    /// Of a module. A driver knows only those of a source.
    std::shared_ptr<const std::vector<Signature>> signatures;

    /// Fails the case, naming the kernels that there are, if this one is not among them.
    [[nodiscard]] cl::Kernel kernel(const std::string& name) const;
};

class Builder {
public:
    Builder(cl::Context context, cl::Device handle, Device device)
        : context_{std::move(context)}, handle_{std::move(handle)}, device_{std::move(device)} {}

    /// `found` hears of the program's file, route and digest before the compiler starts.
    using Found = std::function<void(const Program&)>;
    Program program(const ProgramRequest& request, const Found& found = nullptr);

private:
    Program from_source(const ProgramRequest& request, const Found& found);
    Program from_spirv(const ProgramRequest& request, const Found& found);
    Program from_binary(const ProgramRequest& request, const Found& found);
    Program linked(const ProgramRequest& request, const Found& found);
    const Source& source_of(const fs::path& file, const ProgramRequest& request);
    [[nodiscard]] cl::Program create_native(const std::string& module) const;
    /// `recipe` tells this build from others of the same digest. `make` is called only if it has
    /// not been tried before.
    Program once(Program program, const std::string& recipe,
                 const std::function<void(Program&)>& make);
    void build(Program& program, const std::string& options, const KeptBuild& kept,
               const IncludePath* includes = nullptr) const;
    /// Adds the log of `handle` to the program's, and fails the case unless `call` succeeded.
    void check_build(Program& program, const cl::Program& handle, const char* call, cl_int code,
                     const KeptBuild& kept, const IncludePath* includes) const;
    const CompiledModule& compiled_module(const ProgramRequest& request);

    cl::Context context_;
    cl::Device handle_;
    Device device_;
    std::map<std::string, Program> built_;
    std::map<std::string, CaseFailure> failed_;
    /// Read once: the supervisor stops a run whose files change.
    std::map<std::string, Source> sources_;
    std::map<std::string, CompiledModule> modules_;
};

}  // namespace runner
