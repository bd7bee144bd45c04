#include "opencl/devices.hpp"

#include "model/failure.hpp"
#include "system/activity.hpp"
#include "system/digest.hpp"
#include "system/files.hpp"
#include "system/host.hpp"
#include "system/secrets.hpp"
#include "text/text.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <future>

namespace runner {
namespace {

// Queries from after OpenCL 1.2 and from extensions.
constexpr cl_device_info query_il_version = 0x105B;
constexpr cl_device_info query_uuid = 0x106A;
constexpr cl_device_info query_pci_bus_info = 0x410F;
constexpr cl_device_info query_nvidia_capability = 0x4000;
constexpr cl_device_info query_amd_topology = 0x4037;

/// As cl_amd_device_attribute_query gives it.
struct AmdTopology {
    static constexpr cl_uint on_pcie = 1;
    cl_uint type;
    std::array<std::uint8_t, 17> unused;
    std::uint8_t bus;
    std::uint8_t device;
    std::uint8_t function;
};

/// For queries that a device need not know.
template <class T>
bool optional_query(const cl::Device& device, cl_device_info query, T& value) {
    return clGetDeviceInfo(device(), query, sizeof(value), &value, nullptr) == CL_SUCCESS;
}

std::vector<cl::Platform> all_platforms() {
    const Activity activity{"clGetPlatformIDs"};
    cl_uint count = 0;
    const cl_int code = clGetPlatformIDs(0, nullptr, &count);
    if (code == CL_PLATFORM_NOT_FOUND_KHR || (code == CL_SUCCESS && count == 0)) return {};
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    return platforms;
}

std::vector<cl::Device> devices_of(const cl::Platform& platform) {
    const Activity activity{"clGetDeviceIDs"};
    std::vector<cl::Device> devices;
    try {
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    } catch (const cl::Error& error) {
        if (error.err() != CL_DEVICE_NOT_FOUND) throw;
    }
    return devices;
}

DeviceType type_of(cl_device_type type) {
    // Simulators claim every type; they must not be taken for the best GPU.
    if ((type & CL_DEVICE_TYPE_CPU) != 0) return DeviceType::cpu;
    if ((type & CL_DEVICE_TYPE_GPU) != 0) return DeviceType::gpu;
    return (type & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? DeviceType::accelerator : DeviceType::other;
}

std::string local_memory_kind(cl_device_local_mem_type type) {
    if (type == CL_LOCAL) return "dedicated";
    return type == CL_GLOBAL ? "global" : "none";
}

void add_extension_facts(const cl::Device& handle, Device& device) {
    std::vector<std::string>& extensions = device.extensions;
    extensions = split(handle.getInfo<CL_DEVICE_EXTENSIONS>(), " ");
    std::ranges::sort(extensions);
    const auto has = [&](const char* name) { return std::ranges::count(extensions, name) > 0; };
    device.fp64 = has("cl_khr_fp64");
    std::array<char, 64> profile{};
    optional_query(handle, CL_DEVICE_PROFILE, profile);
    device.int64 = !std::string_view{profile.data(), profile.size()}.starts_with("EMBEDDED") ||
                   has("cles_khr_int64");

    std::array<std::uint8_t, 16> uuid{};
    if (has("cl_khr_device_uuid") && optional_query(handle, query_uuid, uuid)) {
        for (std::size_t i = 0; i < uuid.size(); ++i) {
            const bool new_group = i == 4 || i == 6 || i == 8 || i == 10;
            device.uuid += fmt::format("{}{:02x}", new_group ? "-" : "", uuid.at(i));
        }
    }
    std::array<cl_uint, 4> pci{};
    if (has("cl_khr_pci_bus_info") && optional_query(handle, query_pci_bus_info, pci)) {
        device.pci = fmt::format("{:04x}:{:02x}:{:02x}.{:x}", pci[0], pci[1], pci[2], pci[3]);
    } else if (AmdTopology amd{}; has("cl_amd_device_attribute_query") &&
                                  optional_query(handle, query_amd_topology, amd) &&
                                  amd.type == AmdTopology::on_pcie) {
        device.pci = fmt::format("0000:{:02x}:{:02x}.{:x}", amd.bus, amd.device, amd.function);
    }

    std::array<char, 1024> versions{};
    if (optional_query(handle, query_il_version, versions)) {
        device.spirv_versions = trimmed({versions.data(), versions.size()});
    }
    if (device.address_bits != 64) return;
    if (device.spirv_versions.find("SPIR-V") != std::string::npos) {
        device.spirv_routes.push_back(Route::native);
    }
    if (has("cl_khr_spir")) device.spirv_routes.push_back(Route::spir);
    cl_uint capability = 0;
    if (has("cl_nv_device_attribute_query") &&
        optional_query(handle, query_nvidia_capability, capability) && capability >= 6) {
        device.spirv_routes.push_back(Route::ptx);
    }
}

/// Those that the device does not answer for are left out.
std::map<std::string, std::uint64_t> limits_of(const cl::Device& handle) {
    std::map<std::string, std::uint64_t> limits;
    const auto add = [&](auto value, const char* name, cl_device_info query) {
        if (optional_query(handle, query, value)) limits[name] = value;
    };
#define ADD_LIMIT(type, name) add(static_cast<type>(0), #name, CL_DEVICE_##name)
    ADD_LIMIT(cl_uint, ADDRESS_BITS);
    ADD_LIMIT(cl_uint, GLOBAL_MEM_CACHELINE_SIZE);
    ADD_LIMIT(cl_ulong, GLOBAL_MEM_CACHE_SIZE);
    ADD_LIMIT(cl_ulong, GLOBAL_MEM_SIZE);
    ADD_LIMIT(std::size_t, IMAGE2D_MAX_HEIGHT);
    ADD_LIMIT(std::size_t, IMAGE2D_MAX_WIDTH);
    ADD_LIMIT(std::size_t, IMAGE3D_MAX_DEPTH);
    ADD_LIMIT(std::size_t, IMAGE3D_MAX_HEIGHT);
    ADD_LIMIT(std::size_t, IMAGE3D_MAX_WIDTH);
    ADD_LIMIT(std::size_t, IMAGE_MAX_ARRAY_SIZE);
    ADD_LIMIT(std::size_t, IMAGE_MAX_BUFFER_SIZE);
    ADD_LIMIT(cl_ulong, LOCAL_MEM_SIZE);
    ADD_LIMIT(cl_uint, MAX_CLOCK_FREQUENCY);
    ADD_LIMIT(cl_uint, MAX_COMPUTE_UNITS);
    ADD_LIMIT(cl_uint, MAX_CONSTANT_ARGS);
    ADD_LIMIT(cl_ulong, MAX_CONSTANT_BUFFER_SIZE);
    ADD_LIMIT(cl_ulong, MAX_MEM_ALLOC_SIZE);
    ADD_LIMIT(std::size_t, MAX_PARAMETER_SIZE);
    ADD_LIMIT(cl_uint, MAX_READ_IMAGE_ARGS);
    ADD_LIMIT(cl_uint, MAX_SAMPLERS);
    ADD_LIMIT(std::size_t, MAX_WORK_GROUP_SIZE);
    ADD_LIMIT(cl_uint, MAX_WRITE_IMAGE_ARGS);
    ADD_LIMIT(cl_uint, MEM_BASE_ADDR_ALIGN);
    ADD_LIMIT(cl_uint, NATIVE_VECTOR_WIDTH_DOUBLE);
    ADD_LIMIT(cl_uint, NATIVE_VECTOR_WIDTH_FLOAT);
    ADD_LIMIT(cl_uint, NATIVE_VECTOR_WIDTH_HALF);
    ADD_LIMIT(cl_uint, NATIVE_VECTOR_WIDTH_INT);
    ADD_LIMIT(std::size_t, PRINTF_BUFFER_SIZE);
    ADD_LIMIT(std::size_t, PROFILING_TIMER_RESOLUTION);
#undef ADD_LIMIT
    if (std::array<std::size_t, 3> items{};
        optional_query(handle, CL_DEVICE_MAX_WORK_ITEM_SIZES, items)) {
        for (std::size_t i = 0; i < items.size(); ++i)
            limits[fmt::format("MAX_WORK_ITEM_SIZES[{}]", i)] = items.at(i);
    }
    return limits;
}

Device describe_device(const cl::Device& handle, const cl::Platform& platform) {
    const Activity activity{"clGetDeviceInfo"};
    Device device;
    device.name = trimmed(handle.getInfo<CL_DEVICE_NAME>());
    device.type = type_of(handle.getInfo<CL_DEVICE_TYPE>());
    device.platform = trimmed(platform.getInfo<CL_PLATFORM_NAME>());
    device.driver = trimmed(handle.getInfo<CL_DRIVER_VERSION>());
    device.version = trimmed(handle.getInfo<CL_DEVICE_VERSION>());
    device.memory_bytes = handle.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
    device.largest_buffer_bytes = handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
    device.cache_bytes = handle.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>();
    device.local_memory_bytes = handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
    device.local_memory = local_memory_kind(handle.getInfo<CL_DEVICE_LOCAL_MEM_TYPE>());
    cl_bool unified = CL_FALSE;
    optional_query(handle, CL_DEVICE_HOST_UNIFIED_MEMORY, unified);
    device.shares_host_memory = unified != CL_FALSE || device.type == DeviceType::cpu;
    cl_bool available = CL_TRUE;
    optional_query(handle, CL_DEVICE_AVAILABLE, available);
    device.available = available != CL_FALSE;
    device.compute_units = handle.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
    device.clock_mhz = handle.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>();
    optional_query(handle, CL_DEVICE_PROFILING_TIMER_RESOLUTION, device.timer_resolution_ns);
    device.largest_work_group = handle.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
    device.address_bits = handle.getInfo<CL_DEVICE_ADDRESS_BITS>();
    add_extension_facts(handle, device);
    return device;
}

std::string real_path_of(void* driver, const std::string& library) {
    link_map* loaded = nullptr;
    if (dlinfo(driver, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0) return library;
    return resolved_path(loaded->l_name);
}

TextMap driver_variables() {
    TextMap variables;
    for (const auto& [name, value] : environment()) {
        if (steers_a_driver(name) && !is_secret(name, value)) variables[name] = printable(value);
    }
    return variables;
}

/// The ICD loaders pass over a driver that does not start, so this asks the driver itself.
cl_uint platforms_offered(void* driver) {
    constexpr const char* entry = "clIcdGetPlatformIDsKHR";
    const Activity activity{entry};
    void* look_up = dlsym(driver, "clGetExtensionFunctionAddress");
    void* address =
        look_up == nullptr ? nullptr : reinterpret_cast<void* (*)(const char*)>(look_up)(entry);
    if (address == nullptr) address = dlsym(driver, entry);
    if (address == nullptr) throw Refusal{"it is no OpenCL driver: it has no {}", entry};
    cl_uint count = 0;
    const cl_int code = reinterpret_cast<cl_int (*)(cl_uint, cl_platform_id*, cl_uint*)>(address)(
        0, nullptr, &count);
    if (code == CL_PLATFORM_NOT_FOUND_KHR) return 0;
    if (code != CL_SUCCESS) throw cl::Error{code, entry};
    return count;
}

}  // namespace

DriverListing list_devices(const std::string& library) {
    void* driver = dlopen(library.empty() ? nullptr : library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (driver == nullptr) throw Refusal{"it cannot be loaded: {}", dlerror()};
    // Before the driver sets any of its own.
    const TextMap variables = driver_variables();
    DriverListing listing;
    if (!library.empty()) listing.real_path = real_path_of(driver, library);
    // While the driver starts, since some are of 100 MB.
    const std::shared_future digest = std::async(std::launch::async, [path = listing.real_path] {
                                          return is_file(path) ? cached_digest_of_file(path) : "";
                                      }).share();
    if (!library.empty() && platforms_offered(driver) == 0) return listing;
    const std::vector<cl::Platform> platforms = all_platforms();
    if (platforms.empty()) throw Refusal{"it offers a platform, which the ICD loader rejects"};
    for (const cl::Platform& platform : platforms) {
        std::uint32_t position = 0;
        for (const cl::Device& handle : devices_of(platform)) {
            Device& device = listing.devices.emplace_back(describe_device(handle, platform));
            device.limits = limits_of(handle);
            device.library = library;
            device.library_digest = digest.get();
            device.env = variables;
            device.platform_in_library = listing.platforms;
            device.device_in_platform = position++;
        }
        ++listing.platforms;
    }
    return listing;
}

cl::Device open_device(const Device& listed) {
    if (!listed.available) {
        throw CaseFailure{Status::skipped, "its driver says that {} is not available",
                          listed.label};
    }
    const std::vector<cl::Platform> platforms = all_platforms();
    if (listed.platform_in_library < platforms.size()) {
        const cl::Platform& platform = platforms[listed.platform_in_library];
        const std::vector<cl::Device> devices = devices_of(platform);
        if (listed.device_in_platform < devices.size()) {
            const cl::Device& handle = devices[listed.device_in_platform];
            const Device now = describe_device(handle, platform);
            if (now.name == listed.name && now.uuid == listed.uuid && now.pci == listed.pci &&
                now.driver == listed.driver) {
                return handle;
            }
        }
    }
    throw CaseFailure{Status::error, "{} ({}, driver {}) is no longer where its driver listed it",
                      listed.label, listed.name, listed.driver};
}

}  // namespace runner
