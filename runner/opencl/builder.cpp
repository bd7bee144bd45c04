#include "opencl/builder.hpp"

#include "model/error.hpp"
#include "opencl/errors.hpp"
#include "programs/modules.hpp"
#include "programs/source.hpp"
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
std::string driver_cache_state(const Device& device) {
    const bool off =
        (device.label.starts_with("pocl-") && environment("POCL_KERNEL_CACHE") == "0") ||
        (device.label.starts_with("nvidia-") && environment("CUDA_CACHE_DISABLE") == "1");
    return off ? "off" : "possible";
}

std::string spirv_route(const Device& device, Build build, const SpirvModule& module) {
    for (const std::string& route : device.spirv_routes) {
        if (route == "native" ? takes_version(device.spirv_versions, module)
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
void refuse_options_without_effect(const std::string& options, const std::string& route) {
    for (const std::string& word : option_words(options)) {
        const bool for_front_end = word.starts_with("-D") || word.starts_with("-U") ||
                                   word.starts_with("-I") || word.starts_with("-cl-std") ||
                                   word == "-cl-single-precision-constant";
        if (for_front_end || route != "native") {
            throw CaseFailure{Status::skipped,
                              "build option {} cannot act on a compiled module (route {}); use "
                              "build: source",
                              word, route};
        }
    }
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

Program Builder::program(const ProgramRequest& request) {
    const bool is_module = is_module_path(request.replacement);
    if (!request.replacement.empty() && is_module == (request.build == Build::source)) {
        throw CaseFailure{Status::skipped, "{} is {}, so it needs build: {}", request.replacement,
                          is_module ? "a SPIR-V module" : "source", is_module ? "spirv" : "source"};
    }
    return request.build == Build::source ? from_source(request) : from_spirv(request);
}

template <class Create>
Program Builder::build(Program program, const std::string& options, const Create& create) {
    const std::string key = joined({program.route, program.digest, options}, "\n");
    if (const auto earlier = built_.find(key); earlier != built_.end()) {
        Program reused = earlier->second;
        reused.file = program.file;
        reused.cache = "worker";
        return reused;
    }
    const auto start = Clock::now();
    program.handle = create();
    const Activity activity{"clBuildProgram"};
    const cl_int code =
        clBuildProgram(program.handle(), 1, &handle_(), options.c_str(), nullptr, nullptr);
    if (code != CL_SUCCESS) {
        throw CaseFailure{Status::error, "{} does not build: {}\n{}", program.file,
                          opencl_failure_text("clBuildProgram", code),
                          trimmed(program.handle.getBuildInfo<CL_PROGRAM_BUILD_LOG>(handle_))};
    }
    program.build_ns = std::round(seconds_since(start) * 1e9);
    program.cache = driver_cache_state(device_);
    // A sweep over build options would otherwise keep every program of the night.
    constexpr std::size_t most_kept = 64;
    if (built_.size() >= most_kept) built_.clear();
    return built_[key] = std::move(program);
}

Program Builder::from_source(const ProgramRequest& request) {
    const fs::path file =
        request.replacement.empty() ? request.folder / request.file : fs::path{request.replacement};
    const std::string source = expanded_source(file, request.options, request.folder);
    std::string options;
    for (const std::string& define : split(request.defines, " ")) options += "-D" + define + " ";
    options += without_include_options(request.options);
    Program program;
    program.file = file;
    program.route = "source";
    program.digest = digest_of(source);
    return build(program, options, [&] { return cl::Program{context_, source}; });
}

Program Builder::from_spirv(const ProgramRequest& request) {
    Program program;
    program.file = request.replacement;
    if (program.file.empty()) {
        program.file = plugin_module(request.folder, request.file, split(request.defines, " "));
    }
    const std::string module = read_file(program.file);
    program.digest = digest_of(module);
    program.route = spirv_route(device_, request.build, inspect_spirv(module, program.file));
    refuse_options_without_effect(request.options, program.route);
    if (program.route == "native") {
        return build(program, request.options, [&] { return create_native(module); });
    }
    return build(program, program.route == "spir" ? "-x spir -spir-std=1.2" : "", [&] {
        const std::string binary = translated_module(program.file, program.digest, program.route);
        return cl::Program{context_, {handle_}, {{binary.begin(), binary.end()}}};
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
