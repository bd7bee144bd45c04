#include "opencl/builder.hpp"

#include "model/case.hpp"
#include "model/error.hpp"
#include "opencl/errors.hpp"
#include "programs/build_options.hpp"
#include "programs/modules.hpp"
#include "programs/spirv.hpp"
#include "system/activity.hpp"
#include "system/digest.hpp"
#include "system/host.hpp"
#include "text/text.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cmath>

namespace runner {
namespace {

/// No driver says whether its cache served a build; some can be told to keep none.
BuildCache driver_cache_state(const Device& device) {
    const bool off =
        (device.label.starts_with("pocl-") && environment("POCL_KERNEL_CACHE") == "0") ||
        (device.label.starts_with("nvidia-") && environment("CUDA_CACHE_DISABLE") == "1");
    return off ? BuildCache::off : BuildCache::possible;
}

Route spirv_route(const Device& device, Build build, const SpirvModule& module) {
    for (const Route route : device.spirv_routes) {
        if (route == Route::native ? takes_version(device.spirv_versions, module)
                                   : build == Build::spirv) {
            return route;
        }
    }
    const std::string cause =
        device.spirv_versions.empty()
            ? "the driver takes no SPIR-V"
            : fmt::format("the module is 64-bit SPIR-V {}.{}, and the {}-bit device takes {}",
                          module.major, module.minor, device.address_bits, device.spirv_versions);
    throw CaseFailure{Status::skipped, "{}{}", cause,
                      build == Build::spirv ? ", nor SPIR or PTX translated from it" : ""};
}

/// Drivers accept such options with a module and then do nothing with them.
void refuse_options_without_effect(const std::string& options, Route route) {
    for (const std::string& word : option_words(options)) {
        const bool for_front_end = word.starts_with("-D") || word.starts_with("-U") ||
                                   word.starts_with("-I") || word.starts_with("-cl-std") ||
                                   word == "-cl-single-precision-constant";
        if (for_front_end || route != Route::native) {
            throw CaseFailure{Status::skipped,
                              "build option {} cannot act on a compiled module (route {}); use "
                              "build: source",
                              word, name_of(route)};
        }
    }
}

/// A sweep over build options would otherwise keep every program of the night.
void make_room(auto& cache) {
    constexpr std::size_t most_kept = 64;
    if (cache.size() >= most_kept) cache.clear();
}

}  // namespace

cl::Kernel Program::kernel(const std::string& name) const {
    const std::vector<std::string> names = split(handle.getInfo<CL_PROGRAM_KERNEL_NAMES>(), ";");
    if (std::ranges::count(names, name) == 0) {
        throw CaseFailure{Status::error, "{} lacks the kernel '{}'; it has {}", file, name,
                          names.empty() ? "none" : joined(names)};
    }
    return {handle, name.c_str()};
}

Program Builder::program(const ProgramRequest& request, const Found& found) {
    const bool is_module = is_module_path(request.replacement);
    if (!request.replacement.empty() && is_module == (request.build == Build::source)) {
        throw CaseFailure{Status::skipped, "{} is {}, so it needs build: {}", request.replacement,
                          is_module ? "a SPIR-V module" : "source", is_module ? "spirv" : "source"};
    }
    return request.build == Build::source ? from_source(request, found)
                                          : from_spirv(request, found);
}

Program Builder::once(Program program, const std::string& recipe,
                      const std::function<cl::Program()>& make) {
    const std::string key = joined({name_of(program.route), program.digest, recipe}, "\n");
    if (const auto earlier = built_.find(key); earlier != built_.end()) {
        Program reused = earlier->second;
        reused.file = program.file;
        reused.cache = BuildCache::worker;
        return reused;
    }
    if (const auto earlier = failed_.find(key + program.file); earlier != failed_.end()) {
        throw CaseFailure{earlier->second};
    }
    const auto start = Clock::now();
    try {
        program.handle = make();
    } catch (const CaseFailure& failure) {
        make_room(failed_);
        failed_.emplace(key + program.file, failure);
        throw;
    }
    program.build_ns = std::round(seconds_since(start) * 1e9);
    program.cache = driver_cache_state(device_);
    make_room(built_);
    return built_[key] = std::move(program);
}

cl::Program Builder::compiled(cl::Program handle, const std::string& file,
                              const std::string& options, const IncludePath* includes) const {
    const Activity activity{"clBuildProgram"};
    const cl_int code = clBuildProgram(handle(), 1, &handle_(), options.c_str(), nullptr, nullptr);
    if (code == CL_SUCCESS) return handle;
    const std::string log = trimmed(handle.getBuildInfo<CL_PROGRAM_BUILD_LOG>(handle_));
    CaseFailure failure{Status::error, "{} does not build: {}\n{}", file,
                        opencl_failure_text("clBuildProgram", code),
                        includes == nullptr ? log : includes->readable(log)};
    failure.harmless = code == CL_BUILD_PROGRAM_FAILURE;
    throw CaseFailure{failure};
}

const Source& Builder::source_of(const fs::path& file, const ProgramRequest& request) {
    // A define may name a header, as an option may.
    const std::string options = request.defines + " " + request.options;
    const std::string key = joined({file, options, request.include_root, request.folder}, "\n");
    if (const auto known = sources_.find(key); known != sources_.end()) return known->second;
    Source source = read_source({file, options, request.include_root, request.folder});
    for (const fs::path& used : source.files) refuse_stale_copy(used, request.folder);
    make_room(sources_);
    return sources_[key] = std::move(source);
}

Program Builder::from_source(const ProgramRequest& request, const Found& found) {
    Program program;
    program.file = request.replacement;
    if (program.file.empty()) program.file = request.folder / request.file;
    const Source& source = source_of(program.file, request);
    program.digest = source.digest;
    if (found) found(program);
    // Messages name a kernel's arguments.
    std::string options = "-cl-kernel-arg-info ";
    for (const std::string& define : split(request.defines, " ")) options += "-D" + define + " ";
    options += joined(parse_build_options(request.options).others, " ");
    return once(program, options + request.appendix, [&] {
        const IncludePath includes{source};
        return compiled({context_, source.text + request.appendix}, program.file,
                        includes.options() + " " + options, &includes);
    });
}

Program Builder::from_spirv(const ProgramRequest& request, const Found& found) {
    Program program;
    program.file = request.replacement;
    if (program.file.empty()) {
        program.file = plugin_module(request.folder, request.file, split(request.defines, " "));
    }
    const std::string module = read_file(program.file);
    program.digest = digest_of(module);
    program.route = spirv_route(device_, request.build, inspect_spirv(module, program.file));
    refuse_options_without_effect(request.options, program.route);
    if (found) found(program);
    return once(program, request.options, [&] {
        if (program.route == Route::native) {
            return compiled(create_native(module), program.file, request.options);
        }
        const std::string binary = translated_module(program.file, program.digest, program.route);
        return compiled({context_, {handle_}, {{binary.begin(), binary.end()}}}, program.file,
                        program.route == Route::spir ? "-x spir -spir-std=1.2" : "");
    });
}

cl::Program Builder::create_native(const std::string& module) const {
    // The core function came with OpenCL 2.1; an older driver has no slot for it.
    const bool core = device_.version >= "OpenCL 2.1";
    const char* name = core ? "clCreateProgramWithIL" : "clCreateProgramWithILKHR";
    cl_platform_id platform = nullptr;
    clGetDeviceInfo(handle_(), CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                    static_cast<void*>(&platform), nullptr);
    void* address =
        core ? dlsym(RTLD_DEFAULT, name) : clGetExtensionFunctionAddressForPlatform(platform, name);
    if (address == nullptr) {
        throw CaseFailure{Status::error, "the device lists SPIR-V, but {} is missing", name};
    }
    using Create = cl_program (*)(cl_context, const void*, std::size_t, cl_int*);
    cl_int code = CL_SUCCESS;
    cl::Program program{
        reinterpret_cast<Create>(address)(context_(), module.data(), module.size(), &code)};
    if (code != CL_SUCCESS) throw cl::Error{code, name};
    return program;
}

}  // namespace runner
