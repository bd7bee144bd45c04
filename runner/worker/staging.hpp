// Moves pageable memory through pinned pieces. Threads copy some pieces while the device moves
// others, where a driver's own staging has one thread.
#pragma once

#include "worker/host_arrays.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace runner {

class Staging {
public:
    Staging(Timeline& timeline, HostArrays& arrays) : timeline_{&timeline}, arrays_{&arrays} {}

    /// Makes the pieces and threads that a transfer of this size can use, so that it need not.
    void prepare(std::uint64_t bytes);

    /// Returns once all of `from` has been read; the last commands may still be running.
    void write(cl_mem to, std::uint64_t offset, std::span<const std::byte> from);
    /// Returns once all of `to` has been written.
    void read(cl_mem from, std::uint64_t offset, std::span<std::byte> to);

private:
    /// A pinned piece, with the thread that copies into and out of it.
    class Slot {
    public:
        explicit Slot(std::span<std::byte> room) : pinned{room} {}

        /// `here` spares a small transfer the waking of a thread.
        void start_copy(std::span<const std::byte> from, std::byte* to, bool here);
        void await_copy();

        std::span<std::byte> pinned;
        std::uint64_t command = 0;  ///< The last that uses it.

    private:
        void serve(const std::stop_token& stop);

        std::span<const std::byte> from_;
        std::byte* to_ = nullptr;  ///< Null while there is nothing to copy.
        std::mutex mutex_;
        std::condition_variable_any changed_;
        std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
    };

    /// Calls `start` and, `lag` pieces later, `finish` with each piece's slot, offset and length.
    void for_each_piece(std::uint64_t bytes, std::uint64_t lag, const auto& start,
                        const auto& finish);

    Timeline* timeline_;
    HostArrays* arrays_;
    std::deque<Slot> slots_;
};

}  // namespace runner
