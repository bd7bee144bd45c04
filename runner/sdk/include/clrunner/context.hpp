// A case on its device: memory, kernels and results. It outlives the plugin's object.
#pragma once

#include <clrunner/commands.hpp>
#include <clrunner/random.hpp>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace clrunner {

class Context : public Commands {
public:
    explicit Context(const clrunner_host& host) : Commands{host}, context_{host.context, true} {}

    // The device and the build.

    [[nodiscard]] const cl::Context& opencl() const { return context_; }
    [[nodiscard]] bool is_spirv() const { return (host().flags & CLRUNNER_SPIRV_BUILD) != 0; }
    [[nodiscard]] std::uint64_t compute_units() const {
        return std::max(1U, device().getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
    }
    [[nodiscard]] bool supports(const std::string& extension) const {
        const std::string all = " " + device().getInfo<CL_DEVICE_EXTENSIONS>() + " ";
        return all.find(" " + extension + " ") != std::string::npos;
    }
    /// The major compute capability of an NVIDIA GPU; 0 for any other device.
    [[nodiscard]] unsigned nvidia_generation() const {
        constexpr cl_device_info compute_capability_major = 0x4000;
        cl_uint major = 0;
        if (supports("cl_nv_device_attribute_query"))
            device().getInfo(compute_capability_major, &major);
        return major;
    }
    /// Skips the case on a device without the extension.
    void require(const std::string& extension) const {
        if (!supports(extension)) throw Skip{"the device lacks ", extension};
    }

    // Parameters that may be `auto`. The record names what they came to.

    std::string choose(const Choice& parameter, const std::string& automatic) {
        const std::string asked = (*this)[parameter];
        const std::string& chosen = asked == "auto" ? automatic : asked;
        call(&clrunner_host::chose_text, parameter.abi.name, chosen.c_str());
        return chosen;
    }

    std::uint64_t choose(const Integer& parameter, std::uint64_t automatic) {
        const std::int64_t asked = (*this)[parameter];
        const std::int64_t chosen = asked == 0 ? static_cast<std::int64_t>(automatic) : asked;
        call(&clrunner_host::chose_integer, parameter.abi.name, chosen);
        return static_cast<std::uint64_t>(chosen);
    }

    /// The `work_group_size` asked for, or the nearest to `wanted` that suits all the kernels
    /// and divides `global`.
    std::uint64_t work_group_size(std::initializer_list<Kernel> kernels, std::uint64_t wanted,
                                  std::uint64_t global = 0) {
        std::uint64_t limit = device().getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0);
        std::uint64_t multiple = 1;
        for (const Kernel& kernel : kernels) {
            const cl::Kernel& handle = kernel.handle();
            limit = std::min(limit, handle.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device()));
            multiple = std::max(
                multiple,
                handle.getWorkGroupInfo<CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(device()));
        }
        std::uint64_t fitting = std::max<std::uint64_t>(std::min(wanted, limit), 1);
        if (fitting > multiple) fitting -= fitting % multiple;
        while (global % fitting != 0) --fitting;
        const std::uint64_t size = choose(clrunner::work_group_size, fitting);
        if (size > limit) {
            throw Skip{"work_group_size ", size, " is above this kernel's limit of ", limit,
                       " on this device"};
        }
        return size;
    }

    /// The `host_memory` asked for, or the fastest for this device.
    HostMemory host_memory() {
        const std::string kind =
            choose(clrunner::host_memory, is_discrete() ? "pinned" : "pageable");
        if (kind == "mapped") return HostMemory::mapped;
        return kind == "pinned" ? HostMemory::pinned : HostMemory::pageable;
    }

    // Kernels. `defines` is "A=1 B=2".

    Kernel kernel(const std::string& file, const std::string& name,
                  const std::string& defines = "") {
        return build(file, name, defines, 0);
    }

    /// A kernel that is not under test, which a config's `kernel` therefore does not replace.
    Kernel helper_kernel(const std::string& file, const std::string& name,
                         const std::string& defines = "") {
        return build(file, name, defines, CLRUNNER_HELPER);
    }

    // Device memory.

    /// A buffer that each iteration writes. It is poisoned before an iteration that is verified.
    template <class T>
    Buffer<T> allocate(std::uint64_t count) {
        const Buffer<T> buffer = create<T>(count);
        poisoners_.emplace_back([this, buffer] { fill(buffer, poison_byte); });
        return buffer;
    }

    /// A buffer that starts as zeros and keeps its contents between iterations.
    template <class T>
    Buffer<T> zeroed(std::uint64_t count) {
        Buffer<T> buffer = create<T>(count);
        fill(buffer, 0);
        return buffer;
    }

    /// A buffer that starts as a copy of `values` and keeps its contents between iterations.
    template <class Values>
    auto upload(const Values& values) {
        using T = typename Values::value_type;
        Buffer<T> buffer = create<T>(values.size());
        store(values, buffer);
        return buffer;
    }

    /// A copy of the buffer as it is once all commands so far have ended.
    template <class T>
    std::vector<T> download(const Buffer<T>& buffer) {
        std::vector<T> values(buffer.size());
        load(buffer, values);
        return values;
    }

    // Host memory.

    /// Zeros, which keep whatever the plugin writes over them.
    template <class T>
    HostArray<T> host_array(std::uint64_t count, HostMemory kind = HostMemory::pageable) {
        const std::uint64_t bytes = detail::bytes_of(count, sizeof(T));
        call(&clrunner_host::reserve, std::uint64_t{0}, bytes);
        void* memory = kind == HostMemory::pinned ? pin(bytes) : allocate_pages(bytes);
        // Untouched pages all map to one page of zeros, which would flatter a transfer.
        std::memset(memory, 0, bytes);
        return {{static_cast<T*>(memory), count}, kind};
    }

    /// An array that each iteration writes. It is poisoned before an iteration that is verified.
    template <class T>
    HostArray<T> host_output(std::uint64_t count, HostMemory kind = HostMemory::pageable) {
        const HostArray<T> array = host_array<T>(count, kind);
        poisoners_.emplace_back([array] {
            std::memset(static_cast<void*>(array.data()), poison_byte, array.size_bytes());
        });
        return array;
    }

    /// A new stream of random numbers from the config's seed.
    Random random_stream() { return Random{seed(), streams_++}; }

    template <class T>
    HostArray<T> random(std::uint64_t count, HostMemory kind = HostMemory::pageable) {
        const HostArray<T> array = host_array<T>(count, kind);
        random_stream().fill<T>(array);
        return array;
    }

    /// The file's values if the config names one, or else random ones.
    template <class T>
    HostArray<T> input(const InputFile& file, std::uint64_t count,
                       HostMemory kind = HostMemory::pageable) {
        if (!has(file)) return random<T>(count, kind);
        const HostArray<T> array = host_array<T>(count, kind);
        read<T>(file, array);
        return array;
    }

    /// Overwrites everything from `allocate` and `host_output`. The runner calls this.
    void poison() {
        for (const auto& overwrite : poisoners_) overwrite();
        wait();
    }

    // Results.

    template <class T>
    void output(const char* name, const T& value) {
        call(&clrunner_host::output, name, text(value).c_str());
    }

    /// In `save`: writes the file, if the config names one.
    template <class Values>
    void write(const OutputFile& file, const Values& values) {
        call(&clrunner_host::write_file, file.abi.name, static_cast<const void*>(values.data()),
             std::uint64_t{std::span{values}.size_bytes()});
    }

private:
    Kernel build(const std::string& file, const std::string& name, const std::string& defines,
                 std::uint64_t flags) {
        cl_kernel handle = nullptr;
        call(&clrunner_host::kernel, file.c_str(), name.c_str(), defines.c_str(), flags, &handle);
        return {cl::Kernel{handle, true}, name};
    }

    template <class T>
    Buffer<T> create(std::uint64_t count) {
        const std::uint64_t bytes = detail::bytes_of(count, sizeof(T));
        call(&clrunner_host::reserve, bytes, std::uint64_t{0});
        return {cl::Buffer{context_, CL_MEM_READ_WRITE, bytes}, count};
    }

    void* allocate_pages(std::uint64_t bytes) {
        constexpr std::uint64_t page = 4096;
        void* memory = std::aligned_alloc(page, round_up(std::max(bytes, page), page));
        if (memory == nullptr) throw Error{"the host refused ", bytes, " bytes of memory"};
        host_memory_.emplace_back(memory, [](void* pages) { std::free(pages); });
        return memory;
    }

    // OpenCL has no call for pinned memory, but drivers pin what they map for such a buffer.
    void* pin(std::uint64_t bytes) {
        const cl::Buffer backing{context_, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes};
        wait();
        void* memory =
            queue().enqueueMapBuffer(backing, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
        host_memory_.emplace_back(memory, [backing, commands = queue()](void* mapped) {
            clEnqueueUnmapMemObject(commands(), backing(), mapped, 0, nullptr, nullptr);
            clFinish(commands());
        });
        return memory;
    }

    cl::Context context_;
    std::vector<std::shared_ptr<void>> host_memory_;
    std::vector<std::function<void()>> poisoners_;
    std::uint64_t streams_ = 0;
};

}  // namespace clrunner
