#include "worker/bandwidth.hpp"

#include "model/failure.hpp"
#include "opencl/limits.hpp"
#include "opencl/transfers.hpp"
#include "system/memory.hpp"
#include "worker/memory_budget.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>

namespace runner {
namespace {

constexpr std::uint64_t mebibyte = 1U << 20U;

/// A power of two that leaves room for a case's own buffers.
std::uint64_t fitted(std::uint64_t bytes, const Device& device) {
    const std::uint64_t room = std::min(device.largest_buffer_bytes, device.memory_bytes / 4);
    return std::max(mebibyte, std::min(std::bit_ceil(bytes), std::bit_floor(room)));
}

}  // namespace

MemoryStream::MemoryStream(Session& session, Timeline& timeline, std::uint64_t bytes)
    : timeline_{&timeline},
      device_{&session.device()},
      bytes_{bytes},
      buffer_{session.context(), CL_MEM_READ_WRITE, bytes} {
    if (!device_->int64) {
        throw CaseFailure{Status::skipped,
                          "streaming through memory takes 64-bit integers, which the device lacks"};
    }
    const Program program = session.builder().program(
        {.folder = data_folder() / "kernels",
         .file = "memory_stream.cl",
         .defines = device_->type == DeviceType::cpu ? "CONTIGUOUS=1" : ""});
    read_ = program.kernel("read_four");
    copy_ = program.kernel("copy_cached");
    stream_ = program.kernel("copy_streaming");
    use_huge_pages(timeline, *device_, buffer_(), bytes);
    // Untouched pages share one page of zeros, and some devices compress constant data.
    cl::Kernel fill = program.kernel("fill_all");
    const std::array kernels{read_(), copy_(), stream_(), fill()};
    if (device_->type != DeviceType::cpu) {
        group_ = std::bit_floor(
            std::min<std::size_t>(256, largest_work_group(kernels, session.handle())));
    }
    launch(fill, bytes_ / 16);
    timeline.wait();
}

void MemoryStream::read() {
    launch(read_, bytes_ / 16 / 8);
}

void MemoryStream::copy(bool streaming) {
    launch(streaming ? stream_ : copy_, bytes_ / 2 / 16);
}

void MemoryStream::launch(cl::Kernel& kernel, std::uint64_t gpu_items) {
    const bool cpu = device_->type == DeviceType::cpu;
    kernel.setArg(0, buffer_);
    kernel.setArg(1, cl_ulong{bytes_});
    // One pass, no salt, and no notes.
    kernel.setArg(2, cl_uint{1});
    kernel.setArg(3, cl_uint{0});
    kernel.setArg(4, cl_uint{0});
    kernel.setArg(5, buffer_);
    // Short runs keep the cores evenly busy, and llvmpipe ends any loop after 65,535 rounds.
    const std::size_t cpu_items = bytes_ / mebibyte;
    const std::array<std::size_t, 1> global{cpu ? cpu_items : gpu_items};
    timeline_->launch(kernel(), {global, &group_});
}

std::uint64_t MemoryStream::eviction_bytes(const Device& device) {
    // The reported size is no guide alone: NVIDIA gives 4 MiB for an L2 cache of 50.
    return fitted(std::max(4 * device.cache_bytes, 256 * mebibyte), device);
}

double measure_peak(Session& session) {
    const Device& device = session.device();
    const std::uint64_t bytes =
        fitted(MemoryStream::eviction_bytes(device) * (device.shares_host_memory ? 2 : 8), device);
    MemoryNeed need;
    need.add(bytes, 0);
    skip_unless_it_fits(need, device, available_memory_bytes());
    Timeline& timeline = session.timeline(Queue::in_order);
    MemoryStream stream{session, timeline, bytes};
    const std::array<std::function<void()>, 3> ways{
        [&] { stream.read(); }, [&] { stream.copy(false); }, [&] { stream.copy(true); }};
    const PhaseClock clock = session.clock(ClockChoice::automatic);
    session.place_threads(Affinity::apart);
    double peak = 0;
    for (const auto& way : ways) {
        std::vector<double> times;
        for (int i = 0; i < 9; ++i) {
            timeline.begin(clock, session.lead_in(LeadIn::automatic));
            way();
            const Timing timing = timeline.end();
            times.push_back(clock == PhaseClock::device ? timing.span_ns : timing.wall_ns);
        }
        // A peak is what the memory can do when nothing else wants it.
        const double best = std::ranges::min(times);
        if (best > 0) peak = std::max(peak, static_cast<double>(bytes) * 1e9 / best);
    }
    return std::round(peak);
}

void probe(Session& session) {
    // Opening it runs a few commands, which must do where the kernels cannot be built.
    Timeline& timeline = session.timeline(Queue::in_order);
    if (session.device().int64) const MemoryStream filled{session, timeline, mebibyte};
}

}  // namespace runner
