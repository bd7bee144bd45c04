#include "opencl/transfers.hpp"

#include "opencl/watcher.hpp"
#include "system/memory.hpp"

#include <algorithm>
#include <cstring>

namespace runner {
namespace {

void through_mapping(Timeline& timeline, cl_mem buffer, std::uint64_t offset, std::uint64_t bytes,
                     cl_map_flags access, const std::function<void(void*)>& use) {
    void* mapped = nullptr;
    timeline.enqueue("clEnqueueMapBuffer", [&](cl_command_queue queue, auto... events) {
        cl_int code = CL_SUCCESS;
        mapped =
            clEnqueueMapBuffer(queue, buffer, CL_FALSE, access, offset, bytes, events..., &code);
        return code;
    });
    timeline.wait();
    use(mapped);
    timeline.enqueue("clEnqueueUnmapMemObject", [&](cl_command_queue queue, auto... events) {
        return clEnqueueUnmapMemObject(queue, buffer, mapped, events...);
    });
}

void enqueue_svm_copy(Timeline& timeline, const void* from, void* to, std::uint64_t bytes) {
    using Copy = cl_int (*)(cl_command_queue, cl_bool, void*, const void*, std::size_t, cl_uint,
                            const cl_event*, cl_event*);
    static const auto copy = reinterpret_cast<Copy>(function_of_opencl_2("clEnqueueSVMMemcpy"));
    timeline.enqueue("clEnqueueSVMMemcpy", [&](cl_command_queue queue, auto... events) {
        return copy(queue, CL_FALSE, to, from, bytes, events...);
    });
}

void enqueue_svm_fill(Timeline& timeline, void* to, std::uint64_t bytes,
                      std::span<const std::byte> pattern) {
    using Fill = cl_int (*)(cl_command_queue, void*, const void*, std::size_t, std::size_t, cl_uint,
                            const cl_event*, cl_event*);
    static const auto fill = reinterpret_cast<Fill>(function_of_opencl_2("clEnqueueSVMMemFill"));
    timeline.enqueue("clEnqueueSVMMemFill", [&](cl_command_queue queue, auto... events) {
        return fill(queue, to, pattern.data(), pattern.size(), bytes, events...);
    });
}

/// Its handle and origin. PoCL 3.1 crashes on such a copy with a sub-buffer, which a
/// guarded buffer is.
std::pair<cl_mem, std::array<std::size_t, 3>> side_of_copy(const DeviceMemory& memory,
                                                           const Box::Side& side) {
    if (memory.image) return {memory.mem(), side.origin};
    const cl::Memory buffer{memory.mem(), true};
    const cl::Memory whole = buffer.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>();
    return {whole() == nullptr ? buffer() : whole(),
            {side.origin[0] + buffer.getInfo<CL_MEM_OFFSET>(), side.origin[1], side.origin[2]}};
}

void move_image(Timeline& timeline, const char* name, auto call, const DeviceMemory& memory,
                auto host, HostMemory kind) {
    if (host.size() != memory.image.bytes() || kind > HostMemory::pinned)
        throw CaseFailure{Status::error,
                          "an image moves only as a whole, and through pageable or pinned memory"};
    timeline.enqueue(name, [&](cl_command_queue queue, auto... events) {
        return call(queue, memory.mem(), CL_FALSE, Box{}.from.origin.data(),
                    memory.image.whole().data(), 0, 0, host.data(), events...);
    });
}

}  // namespace

void enqueue_write(Timeline& timeline, const DeviceMemory& to, std::uint64_t offset,
                   std::span<const std::byte> from, HostMemory kind) {
    if (to.storage == Storage::svm)
        return enqueue_svm_copy(timeline, from.data(), to.pointer(offset), from.size());
    if (to.storage == Storage::image)
        return move_image(timeline, "clEnqueueWriteImage", clEnqueueWriteImage, to, from, kind);
    if (kind == HostMemory::mapped) {
        return through_mapping(
            timeline, to.mem(), offset, from.size(), CL_MAP_WRITE_INVALIDATE_REGION,
            [&](void* mapped) { std::memcpy(mapped, from.data(), from.size()); });
    }
    timeline.enqueue("clEnqueueWriteBuffer", [&](cl_command_queue queue, auto... events) {
        return clEnqueueWriteBuffer(queue, to.mem(), CL_FALSE, offset, from.size(), from.data(),
                                    events...);
    });
}

void enqueue_read(Timeline& timeline, const DeviceMemory& from, std::uint64_t offset,
                  std::span<std::byte> to, HostMemory kind) {
    if (from.storage == Storage::svm)
        return enqueue_svm_copy(timeline, from.pointer(offset), to.data(), to.size());
    if (from.storage == Storage::image)
        return move_image(timeline, "clEnqueueReadImage", clEnqueueReadImage, from, to, kind);
    if (kind == HostMemory::mapped) {
        return through_mapping(timeline, from.mem(), offset, to.size(), CL_MAP_READ,
                               [&](void* mapped) { std::memcpy(to.data(), mapped, to.size()); });
    }
    timeline.enqueue("clEnqueueReadBuffer", [&](cl_command_queue queue, auto... events) {
        return clEnqueueReadBuffer(queue, from.mem(), CL_FALSE, offset, to.size(), to.data(),
                                   events...);
    });
}

void overwrite_mapped(Timeline& timeline, cl_mem buffer, std::uint64_t bytes,
                      const std::function<void(void*)>& write) {
    through_mapping(timeline, buffer, 0, bytes, CL_MAP_WRITE_INVALIDATE_REGION, write);
}

void use_huge_pages(Timeline& timeline, const Device& device, cl_mem buffer, std::uint64_t bytes) {
    if (device.type != DeviceType::cpu || device.is_oclgrind() || bytes < least_for_huge_pages ||
        is_watched())
        return;
    overwrite_mapped(timeline, buffer, bytes,
                     [bytes](void* mapped) { ask_for_huge_pages(mapped, bytes); });
}

void mark_as_written(Timeline& timeline, cl_mem buffer) {
    cl::Memory whole{buffer, true};
    if (const cl::Memory parent = whole.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>(); parent() != nullptr)
        whole = parent;
    through_mapping(timeline, whole(), 0, whole.getInfo<CL_MEM_SIZE>(), CL_MAP_WRITE,
                    [](void* /*mapped*/) {});
}

void enqueue_box_copy(Timeline& timeline, const DeviceMemory& from, const DeviceMemory& to,
                      const Box& box) {
    const auto [from_handle, source] = side_of_copy(from, box.from);
    const auto [to_handle, target] = side_of_copy(to, box.to);
    const auto enqueue = [&, handles = std::pair{from_handle, to_handle}](
                             const char* name, auto call, auto... places) {
        timeline.enqueue(name, [&](cl_command_queue queue, auto... events) {
            return call(queue, handles.first, handles.second, places..., events...);
        });
    };
    const std::size_t* region = box.region.data();
    if (from.image && to.image)
        return enqueue("clEnqueueCopyImage", clEnqueueCopyImage, source.data(), target.data(),
                       region);
    if (from.image)
        return enqueue("clEnqueueCopyImageToBuffer", clEnqueueCopyImageToBuffer, source.data(),
                       region, target[0]);
    if (to.image)
        return enqueue("clEnqueueCopyBufferToImage", clEnqueueCopyBufferToImage, source[0],
                       target.data(), region);
    enqueue("clEnqueueCopyBufferRect", clEnqueueCopyBufferRect, source.data(), target.data(),
            region, box.from.pitch[0], box.from.pitch[1], box.to.pitch[0], box.to.pitch[1]);
}

void enqueue_copy(Timeline& timeline, const DeviceMemory& from, const DeviceMemory& to,
                  std::uint64_t offset_in_to, std::uint64_t bytes, std::uint64_t offset_in_from) {
    if (from.storage == Storage::svm && to.storage == Storage::svm)
        return enqueue_svm_copy(timeline, from.pointer(offset_in_from), to.pointer(offset_in_to),
                                bytes);
    if (from.storage == Storage::svm || to.storage == Storage::svm) {
        // OpenCL has no such copy.
        std::vector<std::byte> carried(bytes);
        enqueue_read(timeline, from, offset_in_from, carried);
        timeline.wait();
        enqueue_write(timeline, to, offset_in_to, carried);
        return timeline.wait();
    }
    if (from.image || to.image)
        return enqueue_box_copy(
            timeline, from, to,
            {{{offset_in_from}}, {{offset_in_to}}, (from.image ? from : to).image.whole()});
    timeline.enqueue("clEnqueueCopyBuffer", [&](cl_command_queue queue, auto... events) {
        return clEnqueueCopyBuffer(queue, from.mem(), to.mem(), offset_in_from, offset_in_to, bytes,
                                   events...);
    });
}

void enqueue_fill(Timeline& timeline, const DeviceMemory& buffer, std::uint64_t bytes,
                  std::span<const std::byte> pattern, std::uint64_t offset) {
    if (buffer.storage == Storage::svm)
        return enqueue_svm_fill(timeline, buffer.pointer(offset), bytes, pattern);
    // Past 2 GiB, NVIDIA's fill faults or stops short, so the rest is copied from the start.
    const std::uint64_t piece = std::min(bytes, std::uint64_t{1} << 30U);
    timeline.enqueue("clEnqueueFillBuffer", [&](cl_command_queue queue, auto... events) {
        return clEnqueueFillBuffer(queue, buffer.mem(), pattern.data(), pattern.size(), offset,
                                   piece, events...);
    });
    for (std::uint64_t done = piece; done < bytes; done += piece) {
        enqueue_copy(timeline, buffer, buffer, offset + done, std::min(piece, bytes - done),
                     offset);
    }
}

}  // namespace runner
