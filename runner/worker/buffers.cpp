#include "worker/buffers.hpp"

#include "model/failure.hpp"
#include "opencl/limits.hpp"
#include "opencl/watcher.hpp"
#include "system/digest.hpp"
#include "text/units.hpp"

#include <algorithm>
#include <bit>

namespace runner {
namespace {

/// Hashes stand in for a copy of an input, which could be gigabytes.
constexpr std::size_t hashed_piece = 4096;

std::vector<std::size_t> hash_pieces(std::span<const std::byte> bytes) {
    std::vector<std::size_t> hashes;
    for (std::size_t at = 0; at < bytes.size(); at += hashed_piece)
        hashes.push_back(quick_hash(bytes.subspan(at, std::min(hashed_piece, bytes.size() - at))));
    return hashes;
}

std::string argument_text(cl_kernel kernel, cl_uint index) {
    std::array<char, 1024> name{};
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, name.size() - 1, name.data(), nullptr);
    return fmt::format("argument {}{} of kernel {}", index,
                       name[0] == '\0' ? "" : fmt::format(" ({})", name.data()),
                       kernel_name(kernel));
}

}  // namespace

Buffers::Buffers(Session& session, Timeline& timeline, BufferPool& pool, Guards guards,
                 Outcome& outcome)
    : session_{&session},
      pool_{&pool},
      timeline_{&timeline},
      guards_{guards},
      outcome_{&outcome},
      guards_work_{guards == Guards::both_sides && session.kernel_quirks().guards_work} {
    if (guards == Guards::both_sides && !guards_work_)
        outcome.warn(
            "a write outside a buffer may go unseen: on this driver, a test write did not reach "
            "its guard");
    std::erase_if(pool, [](const auto& held) { return held.expired(); });
    for (const auto& held : pool) {
        const std::shared_ptr<PooledBuffer> other = held.lock();
        const DeviceMemory& kind = other->memory.handle();
        on_offer_.insert({{other->role, other->memory.bytes(), other->piece_hashes, kind.storage,
                           kind.image, other->memory.has_guards()},
                          held});
    }
}

DeviceMemory Buffers::create(const std::string& name, Role role, std::uint64_t bytes,
                             const void* contents, const DeviceMemory& kind, bool may_have_guards) {
    const bool has_room =
        bytes + 2 * GuardedBuffer::guard_bytes <= session_->device().largest_buffer_bytes;
    const bool guarded =
        guards_ == Guards::both_sides && has_room && !kind.image && may_have_guards;
    outcome_->guarded =
        guarded && guards_work_ && (entries_.empty() || outcome_->guarded.value_or(false));
    if (guards_ == Guards::both_sides && !has_room) {
        outcome_->warn(fmt::format("a buffer of {} leaves the device no room for its guards",
                                   bytes_text(bytes)));
    }
    if (contents == nullptr && role == Role::input) role = Role::state;
    const std::span values{static_cast<const std::byte*>(contents),
                           contents == nullptr ? 0 : bytes};
    std::vector<std::size_t> hashes =
        role == Role::input ? hash_pieces(values) : std::vector<std::size_t>{};
    std::shared_ptr<PooledBuffer> pooled =
        take_over({role, bytes, hashes, kind.storage, kind.image, guarded});
    if (!pooled) {
        pooled = std::make_shared<PooledBuffer>(
            PooledBuffer{{session_->context(), *timeline_, bytes, entries_.size(), guarded, kind},
                         role,
                         std::move(hashes)});
        pool_->push_back(pooled);
        if (kind.storage == Storage::buffer)
            use_huge_pages(*timeline_, session_->device(), pooled->memory.handle().mem(), bytes);
    }
    positions_[pooled->memory.handle().handle] = entries_.size();
    Entry& entry = entries_.emplace_back(Entry{pooled, name, role});
    if (role == Role::state) {
        entry.parking = std::make_shared<cl::Buffer>();
        claim(entry);
    }
    if (contents == nullptr) {
        // An output is poisoned before its first use.
        if (role != Role::output) set_all(entry, poison::zeros);
        return entry.memory().handle();
    }
    if (role == Role::in_place) entry.first_contents.assign(values.begin(), values.end());
    enqueue_write(*timeline_, entry.memory().handle(), 0, values);
    timeline_->wait();
    return entry.memory().handle();
}

std::shared_ptr<PooledBuffer> Buffers::take_over(const Likeness& wanted) {
    const auto& [role, bytes, piece_hashes, storage, image, guarded] = wanted;
    // Where a counter lies in a GPU's cache moves a scan by 1%. Larger state would be slow to swap.
    constexpr std::uint64_t largest_state = 4U << 20U;
    if (role == Role::state && bytes > largest_state) return nullptr;
    const auto [alike, end] = on_offer_.equal_range(wanted);
    if (alike == end) return nullptr;
    std::shared_ptr<PooledBuffer> other = on_offer_.extract(alike).mapped().lock();
    if (other) taken_over_bytes_ += bytes;
    return other;
}

void Buffers::claim(const Entry& entry) {
    const std::shared_ptr<cl::Buffer> other = entry.pooled->holder.lock();
    if (other == entry.parking) return;
    const GuardedBuffer& memory = entry.memory();
    if (other) {
        if ((*other)() == nullptr)
            *other = {session_->context(), CL_MEM_READ_WRITE, memory.bytes()};
        enqueue_copy(*timeline_, memory.handle(), (*other)(), 0, memory.bytes());
    }
    if ((*entry.parking)() != nullptr)
        enqueue_copy(*timeline_, (*entry.parking)(), memory.handle(), 0, memory.bytes());
    entry.pooled->holder = entry.parking;
}

std::set<cl_mem> Buffers::handles() const {
    std::set<cl_mem> all;
    for (const Entry& entry : entries_) {
        if (const DeviceMemory& memory = entry.memory().handle(); memory.storage == Storage::buffer)
            all.insert(memory.mem());
    }
    return all;
}

DeviceMemory Buffers::known_as(cl_mem handle) {
    const Entry* entry = find(handle);
    return entry == nullptr ? handle : entry->memory().handle();
}

Buffers::Entry* Buffers::find(const DeviceMemory& buffer) {
    const auto found = positions_.find(buffer.handle);
    return found == positions_.end() ? nullptr : &entries_[found->second];
}

void Buffers::note_write(const DeviceMemory& buffer, std::uint64_t offset, std::uint64_t bytes) {
    Entry* entry = find(buffer);
    if (entry == nullptr) return;
    if (entry->role == Role::input && !keeps_inputs_) entry->role = Role::state;
    if (entry->role == Role::input && entry->first_contents.empty()) {
        entry->first_contents.resize(entry->memory().bytes());
        enqueue_read(*timeline_, buffer, 0, entry->first_contents);
        timeline_->wait();
    }
    if (!launched_ && offset == 0 && bytes == entry->memory().bytes()) entry->uploaded = true;
}

void Buffers::note_read(cl_mem buffer) {
    if (Entry* entry = find(buffer)) entry->is_read = true;
}

void Buffers::keeping_inputs(const std::function<void()>& verifier) {
    const auto give_back = [this] {
        keeps_inputs_ = false;
        for (Entry& entry : entries_) {
            if (entry.role != Role::input || entry.first_contents.empty()) continue;
            enqueue_write(*timeline_, entry.memory().handle(), 0, entry.first_contents);
            timeline_->wait();
            entry.first_contents = {};
        }
    };
    keeps_inputs_ = true;
    try {
        verifier();
    } catch (const CaseFailure& failure) {
        if (failure.status == Status::wrong) give_back();
        throw;
    }
    give_back();
}

void Buffers::note_argument(cl_kernel kernel, cl_uint index, cl_mem buffer) {
    Entry* entry = find(buffer);
    // Retained, since a plugin may release a kernel of its own before a message names it.
    if (entry != nullptr && entry->argument.first() == nullptr)
        entry->argument = {cl::Kernel{kernel, true}, index};
}

void Buffers::set_through_buffer(const DeviceMemory& memory, std::span<const std::byte> pattern,
                                 const std::function<void(const DeviceMemory&)>& set) {
    if (!memory.image) return set(memory);
    // NVIDIA's driver copies a buffer to only the first of an array of lines.
    if (session_->device().is_nvidia() &&
        static_cast<ImageKind>(memory.image.type) == ImageKind::array_of_lines) {
        std::vector<std::byte>& all = find(memory)->host_pixels[{pattern.begin(), pattern.end()}];
        while (all.size() < memory.image.bytes())
            all.push_back(pattern[all.size() % pattern.size()]);
        return enqueue_write(*timeline_, memory, 0, all);
    }
    // clEnqueueFillImage would convert the value, and lose the bits of some.
    cl::Buffer& pixels = find(memory)->pixels;
    if (pixels() == nullptr)
        pixels = {session_->context(), CL_MEM_READ_WRITE, memory.image.bytes()};
    set(pixels());
    enqueue_copy(*timeline_, pixels(), memory, 0, memory.image.bytes());
}

void Buffers::fill(const DeviceMemory& buffer, std::uint64_t bytes,
                   std::span<const std::byte> value, std::uint64_t offset) {
    // CPU drivers copy the pattern again and again, so one byte is ten times as slow as 64.
    const std::uint64_t widest = session_->device().type == DeviceType::cpu ? 64 : 4;
    std::vector<std::byte> pattern;
    while (pattern.size() < std::uint64_t{1} << std::countr_zero(bytes | offset | widest))
        pattern.insert(pattern.end(), value.begin(), value.end());
    set_through_buffer(buffer, pattern, [&](const DeviceMemory& to) {
        enqueue_fill(*timeline_, to, bytes, pattern, offset);
    });
}

void Buffers::set_all(Entry& entry, Poison contents) {
    // A CPU driver fills on one core. It still comes first, since the first touch places the pages,
    // and it fills what is small enough for a cache, so that kernels find the caches as a program
    // leaves them.
    constexpr std::uint64_t least_for_all_cores = 64U << 20U;
    constexpr std::uint64_t most_in_a_copy = 1U << 20U;
    const DeviceMemory& buffer = entry.memory().handle();
    const std::uint64_t bytes = entry.memory().bytes();
    const bool is_cpu = session_->device().type == DeviceType::cpu;
    if (std::exchange(entry.is_touched, true) && contents.byte && is_cpu &&
        bytes >= least_for_all_cores && buffer.storage == Storage::buffer && !is_watched()) {
        return overwrite_mapped(*timeline_, buffer.mem(), bytes, [&](void* mapped) {
            set_bytes({static_cast<std::byte*>(mapped), bytes}, *contents.byte);
        });
    }
    if (contents.byte) return fill(buffer, bytes, {&*contents.byte, 1});
    const std::span pattern = poison::varied_bytes(bytes);
    set_through_buffer(buffer, pattern, [&](const DeviceMemory& to) {
        enqueue_write(*timeline_, to, 0, pattern);
        for (std::uint64_t done = pattern.size(), piece = done; done < bytes; done += piece) {
            // A CPU reads a short source from its cache.
            if (!is_cpu || done <= most_in_a_copy) piece = done;
            enqueue_copy(*timeline_, to, to, done, std::min(piece, bytes - done));
        }
    });
}

bool Buffers::has_small_output() const {
    return std::ranges::any_of(entries_, [](const Entry& entry) {
        return entry.role == Role::output && !entry.uploaded &&
               entry.memory().bytes() <= poison::most_in_a_small_buffer;
    });
}

void Buffers::reset(bool verified, Poison poison) {
    for (Entry& entry : entries_) {
        if (entry.parking) claim(entry);
        // No kernel sees what an upload replaces, but a driver may drop the upload.
        const bool replaced = std::exchange(entry.uploaded, false) && !verified;
        if (entry.role == Role::output && !replaced) set_all(entry, poison);
        if (entry.role != Role::in_place) continue;
        if (entry.first_contents.empty()) {
            set_all(entry, poison::zeros);
        } else {
            enqueue_write(*timeline_, entry.memory().handle(), 0, entry.first_contents);
        }
    }
    launched_ = false;
}

std::string Buffers::title(const Entry& entry) const {
    const auto& [kernel, index] = entry.argument;
    if (!entry.name.empty()) return "buffer " + entry.name;
    if (kernel() != nullptr) return "the buffer that is " + argument_text(kernel(), index);
    return fmt::format("buffer {}, counted in the order of their making",
                       &entry - entries_.data() + 1);
}

void Buffers::check_guards() {
    timeline_->wait();
    for (Entry& entry : entries_) {
        entry.memory().read_guards(*timeline_);
        if (is_watched()) entry.memory().tell_watcher_of_guards(title(entry));
    }
    timeline_->wait();
    for (const Entry& entry : entries_) {
        const auto offset = entry.memory().stray_write();
        if (!offset) continue;
        throw CaseFailure{*offset < 0 ? FailureKind::write_before : FailureKind::write_past,
                          title(entry),
                          fmt::format("at byte offset {}, and it has {}", *offset,
                                      counted(entry.memory().bytes(), "byte"))};
    }
}

void Buffers::read_in_pieces(
    const DeviceMemory& buffer, std::uint64_t bytes,
    const std::function<void(std::span<const std::byte>, std::uint64_t)>& use) {
    const std::uint64_t at_a_time = buffer.image ? bytes : 1024 * hashed_piece;
    std::vector<std::byte> piece;
    for (std::uint64_t at = 0; at < bytes; at += at_a_time) {
        piece.resize(std::min(at_a_time, bytes - at));
        enqueue_read(*timeline_, buffer, at, piece);
        timeline_->wait();
        use(piece, at);
    }
}

std::uint64_t Buffers::hash(const DeviceMemory& buffer, std::uint64_t bytes, std::uint64_t so_far) {
    read_in_pieces(buffer, bytes, [&](std::span<const std::byte> piece, std::uint64_t /*at*/) {
        so_far = quick_hash(piece, so_far);
    });
    return so_far;
}

std::optional<std::uint64_t> Buffers::hash_those_read() {
    std::optional<std::uint64_t> all;
    for (const Entry& entry : entries_) {
        if (entry.is_read)
            all = hash(entry.memory().handle(), entry.memory().bytes(), all.value_or(0));
    }
    return all;
}

void Buffers::check_inputs() {
    for (const Entry& entry : entries_) {
        if (entry.role != Role::input) continue;
        const std::uint64_t bytes = entry.memory().bytes();
        read_in_pieces(
            entry.memory().handle(), bytes,
            [&](std::span<const std::byte> piece, std::uint64_t at) {
                const std::vector<std::size_t> hashes = hash_pieces(piece);
                const auto* then = &entry.pooled->piece_hashes[at / hashed_piece];
                const auto differing = std::mismatch(hashes.begin(), hashes.end(), then).first;
                if (differing == hashes.end()) return;
                const auto first =
                    at + hashed_piece * static_cast<std::uint64_t>(differing - hashes.begin());
                throw CaseFailure{FailureKind::changed_input, title(entry),
                                  fmt::format("first within bytes {} to {}. If the kernel works in "
                                              "place, make it with in_place()",
                                              first, std::min(first + hashed_piece, bytes) - 1)};
            });
    }
}

}  // namespace runner
