#include "watch/drivers.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <vector>

#include "watch/journal.hpp"
#include "watch/profiler.hpp"

namespace watch {
namespace {

using FindFunction = void* (*)(const char*);
using ListPlatforms = cl_int (*)(cl_uint, cl_platform_id*, cl_uint*);

cl_icd_dispatch* table_of(const void* object) {
    return *static_cast<cl_icd_dispatch* const*>(object);
}

/// It changes only while the loader starts, before any object is in the program's hands.
struct Drivers {
    std::vector<FindFunction> finders;
    std::vector<cl_platform_id> platforms;
    std::map<const cl_icd_dispatch*, cl_icd_dispatch> real_tables;
    std::map<const cl_icd_dispatch*, std::string> libraries;
    const void* in_loader = nullptr;
};

Drivers& drivers() {
    static auto* const only = new Drivers;
    return *only;
}

bool is_profiling() {
    return !environment(variable::profile).empty();
}

int version_of(cl_platform_id platform) {
    // "OpenCL 1.2 …"
    const std::string text =
        text_info(real(platform).clGetPlatformInfo, platform, CL_PLATFORM_VERSION);
    return text.size() < 10 ? 120 : 100 * (text[7] - '0') + 10 * (text[9] - '0');
}

std::size_t table_bytes(int version) {
    if (version >= 300) return sizeof(cl_icd_dispatch);
    if (version >= 220) return offsetof(cl_icd_dispatch, clCreateBufferWithProperties);
    if (version >= 210) return offsetof(cl_icd_dispatch, clSetProgramReleaseCallback);
    if (version >= 200) return offsetof(cl_icd_dispatch, clCloneKernel);
    return offsetof(cl_icd_dispatch, clCreateCommandQueueWithProperties);
}

cl_int list_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count);

void take_over_table(cl_platform_id platform) {
    cl_icd_dispatch* table = table_of(platform);
    const int version = version_of(platform);
    const auto [entry, fresh] = drivers().real_tables.try_emplace(table);
    if (!fresh) return;
    std::memcpy(&entry->second, table, table_bytes(version));
    const std::size_t into_page =
        reinterpret_cast<std::uintptr_t>(table) % static_cast<std::size_t>(getpagesize());
    if (mprotect(reinterpret_cast<char*>(table) - into_page, into_page + table_bytes(version),
                 PROT_READ | PROT_WRITE) != 0) {
        return journal().add(Line{Entry::stop, "a driver's dispatch table cannot be changed"});
    }
    // A mark in this slot would ask a newer loader to make a table of its own.
    table->clGetPlatformIDs = list_platforms;
    watch_callbacks(*table);
    if (is_profiling()) {
        for (const auto profile : {profile_objects, profile_programs, profile_commands})
            profile(*table, version);
    } else {
        for (const auto watch : {watch_memory, watch_programs, watch_kernels, watch_transfers})
            watch(*table, version);
        watch_image_transfers(*table);
        watch_events(*table);
    }
    replace(table->clGetExtensionFunctionAddressForPlatform, [](auto owner, auto name) {
        return watched_extension(name,
                                 real(owner).clGetExtensionFunctionAddressForPlatform(owner, name));
    });
}

void load_driver(const std::string& library) {
    void* driver = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (driver == nullptr || dlsym(driver, expect_function) != nullptr) return;
    const auto find =
        reinterpret_cast<FindFunction>(dlsym(driver, "clGetExtensionFunctionAddress"));
    if (find == nullptr || std::ranges::count(drivers().finders, find) > 0) return;
    drivers().finders.push_back(find);
    const auto list = reinterpret_cast<ListPlatforms>(find("clIcdGetPlatformIDsKHR"));
    cl_uint count = 0;
    if (list == nullptr || list(0, nullptr, &count) != CL_SUCCESS) return;
    std::vector<cl_platform_id> platforms(count);
    if (list(count, platforms.data(), nullptr) != CL_SUCCESS) return;
    for (cl_platform_id platform : platforms) {
        take_over_table(platform);
        drivers().platforms.push_back(platform);
        drivers().libraries[table_of(platform)] = library;
    }
}

std::string registered_libraries() {
    Dl_info own{};
    dladdr(reinterpret_cast<const void*>(&registered_libraries), &own);
    const bool is_from_vendors = std::strstr(own.dli_fname, variable::mark_of_vendors) != nullptr;
    return environment(is_from_vendors ? variable::vendor_drivers : variable::drivers);
}

/// One to a line. A loader under a prefix of its own, as conda's is, reads the vendors folder
/// there.
std::string libraries_to_load() {
    namespace fs = std::filesystem;
    Dl_info loader{};
    if (environment(variable::own_vendors).empty() || dladdr(drivers().in_loader, &loader) == 0)
        return registered_libraries();
    std::error_code absent;
    const fs::path prefix = fs::canonical(loader.dli_fname, absent).parent_path().parent_path();
    const fs::directory_iterator entries{prefix / "etc/OpenCL/vendors", absent};
    if (absent || prefix.empty()) return registered_libraries();
    std::string libraries;
    for (const fs::path& file : std::set<fs::path>{begin(entries), end(entries)}) {
        // conda links the system's folder into its own.
        if (fs::equivalent(file, "/etc/OpenCL/vendors", absent))
            libraries += registered_libraries() + "\n";
        std::string library;
        if (file.extension() == ".icd" && std::getline(std::ifstream{file}, library))
            libraries += library + "\n";
    }
    return libraries;
}

cl_int list_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    static std::once_flag loaded;
    std::call_once(loaded, [] {
        journal();
        std::optional<CallTimer> timer;
        // Before the drivers, which set signal handlers of their own.
        if (is_profiling()) profiler();
        if (is_profiling()) timer.emplace(TimedCall{"clGetPlatformIDs"});
        std::istringstream libraries{libraries_to_load()};
        for (std::string library; std::getline(libraries, library);) load_driver(library);
    });
    const std::vector<cl_platform_id>& all = drivers().platforms;
    if (count != nullptr) *count = static_cast<cl_uint>(all.size());
    if (platforms != nullptr)
        std::copy_n(all.begin(), std::min<std::size_t>(room, all.size()), platforms);
    return all.empty() ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

cl_int platform_info(cl_platform_id platform, cl_platform_info query, std::size_t room, void* value,
                     std::size_t* bytes) {
    return real(platform).clGetPlatformInfo(platform, query, room, value, bytes);
}

}  // namespace

const cl_icd_dispatch& real(const void* object) {
    const auto found = drivers().real_tables.find(table_of(object));
    return found == drivers().real_tables.end() ? *table_of(object) : found->second;
}

Line device_entry(cl_device_id device) {
    const cl_icd_dispatch& driver = real(device);
    auto* platform = value_info<cl_platform_id>(driver.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    const auto library = drivers().libraries.find(table_of(platform));
    return Line{Entry::device, text_info(driver.clGetPlatformInfo, platform, CL_PLATFORM_NAME),
                text_info(driver.clGetDeviceInfo, device, CL_DEVICE_NAME),
                library == drivers().libraries.end() ? "" : library->second};
}

}  // namespace watch

extern "C" [[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(
    const char* func_name) {
    const std::string_view name{func_name};
    if (name == "clIcdGetPlatformIDsKHR") {
        watch::drivers().in_loader = __builtin_return_address(0);
        return reinterpret_cast<void*>(watch::list_platforms);
    }
    if (name == "clGetPlatformInfo") return reinterpret_cast<void*>(watch::platform_info);
    if (name.starts_with("clIcd")) return nullptr;
    for (const watch::FindFunction find : watch::drivers().finders) {
        if (void* function = find(func_name)) return watch::watched_extension(func_name, function);
    }
    return nullptr;
}
