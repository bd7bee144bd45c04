#include "worker/staging.hpp"

#include "system/host.hpp"

#include <algorithm>
#include <cstring>

namespace runner {
namespace {

constexpr std::uint64_t largest_piece = 2U << 20U;
constexpr std::uint64_t smallest_piece = 256U << 10U;
/// The pieces that the device has in hand.
constexpr std::uint64_t in_flight = 4;

std::uint64_t copying_threads() {
    constexpr std::uint64_t most = 12;
    return std::min(usable_cores(), most);
}

std::uint64_t piece_for(std::uint64_t bytes) {
    return std::clamp(std::bit_floor(bytes / 32), smallest_piece, largest_piece);
}

}  // namespace

void Staging::Slot::start_copy(std::span<const std::byte> from, std::byte* to, bool here) {
    if (here) {
        std::memcpy(to, from.data(), from.size());
        return;
    }
    const std::scoped_lock lock{mutex_};
    from_ = from;
    to_ = to;
    changed_.notify_all();
}

void Staging::Slot::await_copy() {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [this] { return to_ == nullptr; });
}

void Staging::Slot::serve(const std::stop_token& stop) {
    std::unique_lock lock{mutex_};
    while (changed_.wait(lock, stop, [this] { return to_ != nullptr; })) {
        std::memcpy(to_, from_.data(), from_.size());
        to_ = nullptr;
        changed_.notify_all();
    }
}

void Staging::prepare(std::uint64_t bytes) {
    const std::uint64_t wanted =
        std::min(copying_threads() + in_flight, bytes / smallest_piece + 1);
    while (slots_.size() < wanted)
        slots_.emplace_back(arrays_->create(HostMemory::pinned, largest_piece, false));
}

void Staging::for_each_piece(std::uint64_t bytes, std::uint64_t lag, const auto& start,
                             const auto& finish) {
    prepare(bytes);
    const std::uint64_t each = piece_for(bytes);
    const std::uint64_t pieces = (bytes + each - 1) / each;
    const auto visit = [&](std::uint64_t piece, const auto& stage) {
        stage(slots_[piece % slots_.size()], piece * each, std::min(each, bytes - piece * each));
    };
    const auto await_copies = [this] { std::ranges::for_each(slots_, &Slot::await_copy); };
    try {
        for (std::uint64_t step = 0; step < pieces + lag; ++step) {
            if (step >= lag) visit(step - lag, finish);
            if (step < pieces) visit(step, start);
        }
    } catch (...) {
        // The caller is about to free its memory.
        await_copies();
        throw;
    }
    await_copies();
}

void Staging::write(cl_mem to, std::uint64_t offset, std::span<const std::byte> from) {
    // So that a phase on the device's clock spans the first copies too.
    timeline_->mark();
    for_each_piece(
        from.size(), copying_threads(),
        [&](Slot& slot, std::uint64_t at, std::uint64_t length) {
            timeline_->wait_for(slot.command);
            slot.start_copy(from.subspan(at, length), slot.pinned.data(), length == from.size());
        },
        [&](Slot& slot, std::uint64_t at, std::uint64_t length) {
            slot.await_copy();
            enqueue_write(*timeline_, to, offset + at, slot.pinned.first(length));
            slot.command = timeline_->last_command();
            timeline_->queue().flush();
        });
}

void Staging::read(cl_mem from, std::uint64_t offset, std::span<std::byte> to) {
    for_each_piece(
        to.size(), in_flight,
        [&](Slot& slot, std::uint64_t at, std::uint64_t length) {
            slot.await_copy();
            // An upload on another queue may still be reading it.
            timeline_->wait_for(slot.command);
            enqueue_read(*timeline_, from, offset + at, slot.pinned.first(length));
            slot.command = timeline_->last_command();
        },
        [&](Slot& slot, std::uint64_t at, std::uint64_t length) {
            timeline_->wait_for(slot.command);
            slot.start_copy(slot.pinned.first(length), &to[at], length == to.size());
        });
    timeline_->mark();
}

}  // namespace runner
