// Commands that move and set the bytes of device memory. An image moves only as a whole, or by a
// box. None waits for its command to end, unless the host has to carry the bytes.
#pragma once

#include "model/device.hpp"
#include "opencl/device_memory.hpp"
#include "opencl/timeline.hpp"

#include <cstdint>
#include <span>

namespace runner {

/// How data travels between a host array and a device buffer, numbered as in the plugin interface.
enum class HostMemory : std::uint8_t { pageable, pinned, mapped, staged };

void enqueue_write(Timeline& timeline, const DeviceMemory& to, std::uint64_t offset,
                   std::span<const std::byte> from, HostMemory kind = HostMemory::pageable);
void enqueue_read(Timeline& timeline, const DeviceMemory& from, std::uint64_t offset,
                  std::span<std::byte> to, HostMemory kind = HostMemory::pageable);
/// Has `write` overwrite the buffer's first bytes through a mapping.
void overwrite_mapped(Timeline& timeline, cl_mem buffer, std::uint64_t bytes,
                      const std::function<void(void*)>& write);

/// For a new buffer. It acts only on a CPU, whose buffers are the host's memory.
void use_huge_pages(Timeline& timeline, const Device& device, cl_mem buffer, std::uint64_t bytes);

/// Oclgrind takes all of a buffer for uninitialised but the part that the host wrote last, so after
/// a fill all but one pattern. This has it take the whole, or a sub-buffer's parent, for written.
void mark_as_written(Timeline& timeline, cl_mem buffer);

/// Neither side is SVM.
void enqueue_box_copy(Timeline& timeline, const DeviceMemory& from, const DeviceMemory& to,
                      const Box& box);
void enqueue_copy(Timeline& timeline, const DeviceMemory& from, const DeviceMemory& to,
                  std::uint64_t offset_in_to, std::uint64_t bytes,
                  std::uint64_t offset_in_from = 0);
/// `bytes` and `offset` are multiples of the pattern's size, which is a power of two up to 128.
/// It takes no image.
void enqueue_fill(Timeline& timeline, const DeviceMemory& buffer, std::uint64_t bytes,
                  std::span<const std::byte> pattern, std::uint64_t offset = 0);

}  // namespace runner
