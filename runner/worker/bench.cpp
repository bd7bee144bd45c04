#include "worker/bench.hpp"

#include "json/json.hpp"
#include "opencl/limits.hpp"
#include "system/activity.hpp"
#include "system/digest.hpp"
#include "system/memory.hpp"
#include "text/text.hpp"
#include "worker/signatures.hpp"
#include "worker/stored_results.hpp"

#include <ranges>

namespace runner {
namespace {

/// The runner's own share, once the whole is known to fit.
MemoryNeed taken_at_first(const Task& task, MemoryNeed planned, std::uint64_t host_available) {
    const bool cold = task.settings.choice<Cache>("cache") == Cache::cold;
    const std::uint64_t eviction_bytes = cold ? MemoryStream::eviction_bytes(task.device) : 0;
    planned.add(eviction_bytes, 0);
    skip_unless_it_fits(planned, task.device, host_available);
    return {.device_bytes = eviction_bytes};
}

PhaseRecorder::Method timing_method(const Settings& settings, Session& session, Outcome& outcome) {
    const auto asked = settings.choice<ClockChoice>("clock");
    const PhaseClock clock = session.clock(asked);
    if (clock == PhaseClock::device) {
        return {clock, session.lead_in(settings.choice<LeadIn>("lead_in"))};
    }
    if (asked == ClockChoice::automatic) {
        outcome.warn(fmt::format(
            "timed by the host's clock, because the driver's timestamps are not real: {}",
            session.quirks().false_timestamps));
    }
    return {clock, nullptr};
}

}  // namespace

void publish(const Outcome& outcome) {
    publish_progress(encode_message(outcome));
}

Bench::Bench(Task task, Session& session, BufferPool& pool, const MemoryNeed& planned,
             Outcome& outcome)
    : task_{std::move(task)},
      session_{&session},
      outcome_{&outcome},
      host_available_{available_memory_bytes()},
      taken_{taken_at_first(task_, planned, host_available_)},
      timeline_{&session.timeline(task_.settings.choice<Queue>("queue"))},
      // Before every phase, since an upload would warm the cache for the kernel after it.
      phases_{*timeline_, timing_method(task_.settings, session, outcome),
              [this] {
                  if (eviction_) eviction_->read();
              }},
      buffers_{session, *timeline_, pool, task_.settings.choice<Guards>("guards"), outcome},
      host_arrays_{session, *timeline_} {
    outcome.guarded = false;
    if (taken_.device_bytes > 0) eviction_.emplace(session, *timeline_, taken_.device_bytes);
}

void Bench::reserve(std::uint64_t device_bytes, std::uint64_t host_bytes) {
    taken_.add(device_bytes, host_bytes);
    skip_unless_it_fits(taken_, session_->device(), host_available_);
}

DeviceMemory Bench::buffer(const std::string& name, Role role, std::uint64_t bytes,
                           const void* contents, const DeviceMemory& kind, bool may_have_guards) {
    require_storage(session_->handle(), kind.storage);
    reserve(bytes, role == Role::in_place ? bytes : 0);
    // An image is poisoned by way of a buffer.
    if (kind.image && role != Role::input) reserve(bytes, 0);
    return buffers_.create(name, role, bytes, contents, kind, may_have_guards);
}

std::span<std::byte> Bench::host_array(HostMemory kind, std::uint64_t bytes, bool is_output) {
    // A pinned array is one buffer of the driver's.
    if (kind == HostMemory::pinned) taken_.largest_buffer = std::max(taken_.largest_buffer, bytes);
    reserve(0, bytes);
    if (kind == HostMemory::staged) staging_.prepare(bytes);
    return host_arrays_.create(kind, bytes, is_output);
}

void Bench::write(cl_mem to, std::uint64_t offset, std::span<const std::byte> from,
                  HostMemory kind) {
    buffers_.note_write(to, offset, from.size());
    if (kind == HostMemory::staged) return staging_.write(to, offset, from);
    enqueue_write(*timeline_, buffers_.known_as(to), offset, from, kind);
}

void Bench::read(cl_mem from, std::uint64_t offset, std::span<std::byte> to, HostMemory kind) {
    if (reads_are_output_ && !host_arrays_.is_in_an_output(to.data())) buffers_.note_read(from);
    if (kind == HostMemory::staged) return staging_.read(from, offset, to);
    enqueue_read(*timeline_, buffers_.known_as(from), offset, to, kind);
}

void Bench::begin_iteration(bool timed, bool verified, Poison poison) {
    reset(verified, poison);
    if (timed && std::exchange(has_verified_, false)) host_arrays_.drop_pinned_from_caches();
    in_verifier_ = false;
    reads_are_output_ = true;
    const Damage damage = task_.sabotage.damage;
    sabotages_ = damage != Damage::none && (timed || damage != Damage::removed_when_timed);
}

void Bench::run_verifier(const std::function<void()>& verifier) {
    in_verifier_ = true;
    buffers_.keeping_inputs(verifier);
}

void Bench::reset(bool verified, Poison poison) {
    if (task_.comparing.role != ComparingRole::none) poison = common_poison;
    buffers_.reset(verified, poison_ = poison);
    // No kernel can gain from what a host array holds, and before the first round it holds no
    // result.
    if (verified && poison != poison::varied) host_arrays_.poison_outputs();
    timeline_->wait();
}

ProgramRequest with_settings(ProgramRequest request, const Settings& settings) {
    request.build = settings.choice<Build>("build");
    request.replacement = settings.text("kernel");
    request.options = settings.text("build_options");
    request.include_root = settings.text("include_root");
    return request;
}

Program Bench::program(ProgramRequest request, bool counted) {
    request.keep_in = task_.keep_builds;
    bool fresh = false;
    Program program = session_->builder().program(request, [&](const Program& found) {
        fresh = counted &&
                counted_programs_.insert(found.digest + request.defines + request.options).second;
        if (fresh) count(found);
    });
    if (!fresh) return program;
    outcome_->build_ns += program.build_ns;
    if (counted_programs_.size() == 1 || program.cache != BuildCache::worker)
        outcome_->build_cache = program.cache;
    constexpr std::size_t longest_log = 8192;
    outcome_->build_log =
        trimmed(outcome_->build_log + "\n" + warnings_in(program.log)).substr(0, longest_log);
    return program;
}

cl_kernel Bench::kernel(const Program& program, const std::string& name) {
    cl_kernel kernel = kernels_.emplace_back(program.kernel(name))();
    phases_.kernels().note_registers(kernel, registers_in(program.log, name));
    return kernel;
}

void Bench::count(const Program& program) {
    std::string& digest = outcome_->kernel_digest;
    digest = digest.empty() ? program.digest : digest_of(digest + program.digest);
    outcome_->build_route = program.route;
    publish(*outcome_);
}

std::int64_t Bench::macro(const ProgramRequest& request, const std::string& name,
                          std::int64_t usual) {
    const auto in_options = [&](const std::string& text) {
        return request.options.find(text) != std::string::npos;
    };
    const bool may_differ = !request.replacement.empty() || in_options(name) || in_options("-I");
    if (request.build != Build::source || !may_differ) return usual;
    auto value = static_cast<cl_int>(usual);
    ask_compiler(*session_, request,
                 replaced(read_file(data_folder() / "kernels/read_macro.cl"), "MACRO", name),
                 "clrunner_read_macro", {&value, 1});
    return value;
}

PhaseClock Bench::transfer_clock(HostMemory kind) const {
    const bool host_copies = kind == HostMemory::mapped || kind == HostMemory::staged ||
                             (kind == HostMemory::pageable && !task_.device.shares_host_memory);
    return host_copies ? PhaseClock::host : PhaseClock::device;
}

void Bench::note_argument(cl_kernel kernel, cl_uint index, cl_mem buffer) {
    buffers_.note_argument(kernel, index, buffer);
    buffer_arguments_[kernel][index] = buffer;
}

void Bench::launch(cl_kernel kernel, Range range) {
    buffers_.note_launch();
    if (in_verifier_) reads_are_output_ = false;
    const auto& [damage, name] = task_.sabotage;
    if (!sabotages_ || (!name.empty() && name != kernel_name(kernel)))
        return enqueue_launch(kernel, range);
    if (damage != Damage::half_range) return timeline_->mark();
    std::vector<std::size_t> global{range.global.begin(), range.global.end()};
    const auto group = [&](std::size_t i) { return range.local == nullptr ? 1 : range.local[i]; };
    const std::size_t longest =
        std::ranges::max(std::views::iota(std::size_t{0}, global.size()), {},
                         [&](std::size_t i) { return global[i] / group(i); });
    global[longest] = global[longest] / group(longest) / 2 * group(longest);
    if (global[longest] == 0) return timeline_->mark();
    enqueue_launch(kernel, {global, range.local, range.offset});
}

void Bench::enqueue_launch(cl_kernel kernel, Range range) {
    if (task_.device.is_oclgrind()) {
        std::set<cl_mem> all = buffers_.handles();
        for (const auto& [index, buffer] : buffer_arguments_[kernel]) all.insert(buffer);
        all.erase(nullptr);
        for (cl_mem buffer : all) mark_as_written(*timeline_, buffer);
    }
    // Before OpenCL 2.0, a driver that is left to pick does not take the required size.
    const auto required = required_work_group(kernel, session_->handle());
    if (range.local == nullptr && required) range.local = required->data();
    const std::span local{range.local, range.local == nullptr ? 0 : range.global.size()};
    const std::uint64_t local_bytes = skip_unless_launchable(kernel, session_->handle(), local);
    const auto [largest, is_new] = largest_groups_.try_emplace(kernel);
    if (is_new) largest->second = reported_group_limit(kernel, session_->handle());
    if (items_in(local) > largest->second) {
        // NVIDIA's driver refuses a launch that is held back only later, when any may be at fault.
        timeline_->wait();
        largest->second = items_in(local);
    }
    try {
        timeline_->launch(kernel, range);
    } catch (const cl::Error& error) {
        // The fault of an earlier command may show only now, and must not pass for a limit.
        timeline_->wait();
        skip_if_past_a_limit(kernel, session_->handle(), local, buffer_arguments_[kernel]);
        if (error.err() == CL_INVALID_WORK_GROUP_SIZE && range.may_be_ragged) {
            throw CaseFailure{Status::skipped,
                              "the driver refuses a ragged launch of {}; that takes a device with "
                              "non-uniform work-groups, "
                              "and -cl-std=CL2.0 or later",
                              kernel_name(kernel)};
        }
        throw;
    }
    if (phases_.is_timing())
        timeline_->tag_last(phases_.kernels().note_launch(kernel, session_->handle(), local_bytes));
}

}  // namespace runner
