#include "watch/profiler.hpp"

#include "system/crash_handler.hpp"
#include "watch/events.hpp"
#include "watch/journal.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <cmath>

namespace watch {
namespace {

constexpr std::size_t totals_bytes(std::size_t kernels) {
    return sizeof(ProcessTotals) + kernels * sizeof(KernelTotals);
}

std::uint64_t work_items(const std::array<std::uint64_t, 3>& extents) {
    return extents[0] * std::max<std::uint64_t>(extents[1], 1) *
           std::max<std::uint64_t>(extents[2], 1);
}

/// 0 if the driver does not give it.
std::uint64_t timestamp(cl_event event, cl_profiling_info which) {
    return value_info<cl_ulong>(real(event).clGetEventProfilingInfo, event, which);
}

cl_device_id device_of(cl_command_queue queue) {
    return value_info<cl_device_id>(real(queue).clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
}

}  // namespace

std::uint64_t now_ns() {
    return static_cast<std::uint64_t>(
        std::chrono::nanoseconds{std::chrono::steady_clock::now().time_since_epoch()}.count());
}

std::uint64_t BusyTime::add(std::uint64_t start, std::uint64_t end) {
    constexpr std::size_t most_kept = 4096;
    auto first = recent_.end();
    while (first != recent_.begin() && std::prev(first)->second > start) --first;
    std::uint64_t idle = end - start;
    std::pair joined{start, end};
    auto last = first;
    for (; last != recent_.end() && last->first < end; ++last) {
        idle -= std::min(end, last->second) - std::max(start, last->first);
        joined = {std::min(joined.first, last->first), std::max(joined.second, last->second)};
    }
    recent_.insert(recent_.erase(first, last), joined);
    if (recent_.size() > most_kept) recent_.pop_front();
    return idle;
}

Profiler::Profiler() {
    const std::string& folder = journal().folder();
    file_ = open((folder + totals_file).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    // Without a file the program still runs, and the runner finds no totals.
    const bool has_file = posix_fallocate(file_, 0, totals_bytes(1)) == 0;
    totals_ =
        new (mmap(nullptr, totals_bytes(most_profiled_kernels), PROT_READ | PROT_WRITE,
                  has_file ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS, has_file ? file_ : -1, 0))
            ProcessTotals;
    totals_->process = static_cast<std::uint64_t>(getpid());
    totals_->started_ns = now_ns();
    if (environment(variable::profile) == "trace")
        trace_ = std::fopen((folder + trace_file).c_str(), "wbe");
    if (trace_ != nullptr) std::setvbuf(trace_, nullptr, _IONBF, 0);
    backtrace_ = open((folder + backtrace_file).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    runner::leave_backtrace_on(backtrace_, true);
}

void Profiler::trace(const TraceEvent& event) {
    if (trace_ != nullptr) std::fwrite(&event, sizeof(event), 1, trace_);
}

std::uint64_t Profiler::note_call(TimedCall call, std::uint64_t start) {
    const std::uint64_t ns = now_ns() - start;
    const std::scoped_lock lock{mutex_};
    totals_->calls.at(call.index).add({1, ns});
    if (trace_ != nullptr)
        trace({start, ns, 0, static_cast<std::uint64_t>(gettid()), call.index,
               TraceEvent::Kind::call});
    return ns;
}

void Profiler::note_queue(cl_command_queue queue, cl_device_id device, bool hides_profiling,
                          std::vector<cl_queue_properties> properties) {
    const auto ask = real(device).clGetDeviceInfo;
    const auto units = value_info<cl_uint>(ask, device, CL_DEVICE_MAX_COMPUTE_UNITS);
    const bool shares =
        value_info<cl_bool>(ask, device, CL_DEVICE_HOST_UNIFIED_MEMORY) != CL_FALSE ||
        (value_info<cl_device_type>(ask, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
    const std::scoped_lock lock{mutex_};
    devices_.try_emplace(device, DeviceState{std::max(units, 1U), shares});
    QueueState& state = queues_[queue];
    state = {++queues_made_, device, hides_profiling, std::move(properties),
             std::move(state.pending)};
}

std::optional<std::vector<cl_queue_properties>> Profiler::asked_properties(cl_command_queue queue) {
    const std::scoped_lock lock{mutex_};
    const auto found = queues_.find(queue);
    return found != queues_.end() && found->second.hides_profiling
               ? std::optional{found->second.properties}
               : std::nullopt;
}

void Profiler::note_program(cl_program program, std::uint64_t source) {
    const std::scoped_lock lock{mutex_};
    sources_[program] = source;
}

std::uint64_t Profiler::source_of(cl_program program) {
    const std::scoped_lock lock{mutex_};
    return sources_[program];
}

void Profiler::forget_kernel(cl_kernel kernel) {
    const std::scoped_lock lock{mutex_};
    kernels_.erase(kernel);
}

std::uint32_t Profiler::kernel_index(cl_command_queue queue, cl_kernel kernel) {
    std::unique_lock lock{mutex_};
    if (const auto known = kernels_.find(kernel); known != kernels_.end()) return known->second;
    lock.unlock();
    const cl_icd_dispatch& driver = real(queue);
    std::pair key{
        text_info(driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME),
        source_of(value_info<cl_program>(driver.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM))};
    lock.lock();
    if (const auto known = indices_.find(key); known != indices_.end())
        return kernels_[kernel] = known->second;
    cl_device_id device = queues_.contains(queue) ? queues_.at(queue).device : nullptr;
    lock.unlock();
    // Again, now that the driver's compiler has run.
    runner::leave_backtrace_on(backtrace_, true);
    const auto ask = [&](cl_kernel_work_group_info query) {
        cl_ulong bytes = 0;
        driver.clGetKernelWorkGroupInfo(kernel, device, query, sizeof(bytes), &bytes, nullptr);
        return bytes;
    };
    const std::pair memory{ask(CL_KERNEL_LOCAL_MEM_SIZE), ask(CL_KERNEL_PRIVATE_MEM_SIZE)};
    lock.lock();
    // The last place that there is room for takes all further kernels.
    const auto count = static_cast<std::uint32_t>(totals_->kernels);
    const bool is_last =
        count + 2 > most_profiled_kernels ||
        posix_fallocate(file_, 0, static_cast<off_t>(totals_bytes(count + 2))) != 0;
    if (is_last) key = {"(other kernels)", 0};
    const auto [entry, fresh] = indices_.try_emplace(key, count);
    if (fresh) {
        KernelTotals& made = kernel_at(count);
        key.first.copy(made.name.data(), made.name.size() - 1);
        made.source = key.second;
        std::tie(made.local_bytes, made.private_bytes) = memory;
        ++totals_->kernels;
    }
    return kernels_[kernel] = entry->second;
}

Work Profiler::launch_of(cl_command_queue queue, cl_kernel kernel,
                         const std::array<std::uint64_t, 3>& global,
                         const std::array<std::uint64_t, 3>& local) {
    const std::uint32_t index = kernel_index(queue, kernel);
    const std::uint64_t items = work_items(global);
    const std::scoped_lock lock{mutex_};
    KernelTotals& totals = kernel_at(index);
    if (totals.launches++ == 0)
        std::tie(totals.global, totals.local, totals.fewest_items) = std::tie(global, local, items);
    totals.fewest_items = std::min(totals.fewest_items, items);
    totals.most_items = std::max(totals.most_items, items);
    if (totals.local != local) totals.local_varies = 1;
    return {.kernel = index, .groups = items / std::max<std::uint64_t>(work_items(local), 1)};
}

void Profiler::note_command(cl_command_queue queue, const Work& work, cl_event event,
                            std::uint64_t start) {
    // Reading an event is cheapest while the device has others to work on.
    constexpr std::size_t between_looks = 64;
    // A program need not call OpenCL again after its last command has ended.
    [[maybe_unused]] static const int registered = std::atexit([] { profiler().collect(); });
    std::unique_lock lock{mutex_};
    if (!queues_.contains(queue)) {
        lock.unlock();
        note_queue(queue, device_of(queue), false, {});
        lock.lock();
    }
    QueueState& state = queues_.at(queue);
    if (work.transfer)
        totals_->transfers.at(static_cast<std::size_t>(*work.transfer)).add({1, 0, work.bytes});
    if (std::ranges::count(with_pending_, queue) == 0) with_pending_.push_back(queue);
    state.pending.push_back({event, work, start});
    const bool looks = work.blocks || state.pending.size() % between_looks == 0;
    auto* new_device =
        std::exchange(devices_.at(state.device).is_in_journal, true) ? nullptr : state.device;
    lock.unlock();
    if (new_device != nullptr) journal().add(device_entry(new_device));
    if (looks) collect();
}

void Profiler::count(QueueState& queue, const Pending& pending, std::uint64_t queued,
                     std::uint64_t start, std::uint64_t end) {
    // Rusticl gives 0, 1, 2 and 3, and NVIDIA's driver nothing for a mapping.
    constexpr std::uint64_t least_real_timestamp = 4;
    const Work& work = pending.work;
    if (start < least_real_timestamp || end < start) {
        if (work.transfer != Transfer::map) ++totals_->untimed_commands;
        return;
    }
    const std::uint64_t ns = end - start;
    DeviceState& device = devices_.at(queue.device);
    totals_->busy_ns += device.busy.add(start, end);
    if (work.transfer) {
        totals_->transfers.at(static_cast<std::size_t>(*work.transfer)).ns += ns;
        if (work.is_pageable && !device.shares_host_memory)
            totals_->of(Habit::pageable_transfer).add({1, ns, work.bytes});
        if (work.is_repeated) totals_->of(Habit::repeated_upload).add({1, ns, work.bytes});
    } else {
        KernelTotals& kernel = kernel_at(work.kernel);
        const auto position = static_cast<std::size_t>(KernelTotals::bins_per_octave *
                                                       std::log2(static_cast<double>(ns + 1)));
        KernelTotals::Bin& bin = kernel.bins.at(std::min(position, kernel.bins.size() - 1));
        bin = {bin.count + 1, bin.ns + ns};
        if (work.groups < device.compute_units)
            kernel.too_small.add({1, ns - ns * work.groups / device.compute_units});
    }
    if (trace_ == nullptr) return;
    if (!device.clock_offset) device.clock_offset = pending.enqueued_ns - queued;
    trace({start + *device.clock_offset, ns, work.bytes, queue.number,
           work.transfer ? static_cast<std::uint32_t>(*work.transfer) : work.kernel,
           work.transfer ? TraceEvent::Kind::transfer : TraceEvent::Kind::kernel});
}

/// False if the queue has no command that has ended.
bool Profiler::collect_first(cl_command_queue handle, std::uint64_t& last_launch_ns) {
    std::unique_lock lock{mutex_};
    QueueState& queue = queues_.at(handle);
    if (queue.pending.empty()) {
        std::erase(with_pending_, handle);
        return false;
    }
    const Pending first = queue.pending.front();
    lock.unlock();
    if (!has_ended(first.event)) return false;
    const OwnedEvent event{first.event};
    const std::uint64_t queued =
        trace_ == nullptr ? 0 : timestamp(first.event, CL_PROFILING_COMMAND_QUEUED);
    const std::uint64_t start = timestamp(first.event, CL_PROFILING_COMMAND_START);
    const std::uint64_t end = timestamp(first.event, CL_PROFILING_COMMAND_END);
    if (!first.work.transfer) last_launch_ns = end - start;
    lock.lock();
    queue.pending.pop_front();
    count(queue, first, queued, start, end);
    lock.unlock();
    return true;
}

std::uint64_t Profiler::collect() {
    // A driver may hold an event's lock while it calls back.
    if (is_in_callback()) return 0;
    const std::unique_lock turn{collecting_, std::try_to_lock};
    std::uint64_t last_launch_ns = 0;
    if (!turn) return 0;
    for (cl_command_queue queue : (std::scoped_lock{mutex_}, std::vector{with_pending_})) {
        while (collect_first(queue, last_launch_ns)) {
        }
    }
    return last_launch_ns;
}

}  // namespace watch
