// A case's device buffers: guarded, set back before each iteration, and checked after it.
#pragma once

#include "model/record.hpp"
#include "opencl/guarded_buffer.hpp"
#include "opencl/session.hpp"
#include "opencl/transfers.hpp"
#include "worker/poison.hpp"

#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

namespace runner {

/// What becomes of a buffer between iterations. Numbered as in the plugin interface.
enum class Role : std::uint8_t {
    state,     ///< Nothing.
    output,    ///< It is poisoned.
    input,     ///< Nothing, but kernels are expected to leave it as it is.
    in_place,  ///< It gets its first contents back.
};

struct PooledBuffer {
    GuardedBuffer memory;
    Role role;
    std::vector<std::size_t> piece_hashes;  ///< Of an input.
    /// Of state: where the contents are put by while another case uses the memory.
    std::weak_ptr<cl::Buffer> holder{};
};

/// The buffers of a worker's open cases. Cases that take turns share those that are alike, since
/// two allocations differ in speed by more than many kernels do.
using BufferPool = std::vector<std::weak_ptr<PooledBuffer>>;

class Buffers {
public:
    Buffers(Session& session, Timeline& timeline, BufferPool& pool, Guards guards,
            Outcome& outcome);

    /// Null `contents` are zeros, except for an output. `name` may be empty. `kind` has no handle
    /// yet.
    DeviceMemory create(const std::string& name, Role role, std::uint64_t bytes,
                        const void* contents, const DeviceMemory& kind, bool may_have_guards);
    /// One that is not ours is taken for a buffer.
    DeviceMemory known_as(cl_mem handle);

    /// The host is about to overwrite this part. All of these pass over buffers that are not ours.
    void note_write(const DeviceMemory& buffer, std::uint64_t offset, std::uint64_t bytes);
    /// So that messages can call the buffer what the kernel calls it.
    void note_argument(cl_kernel kernel, cl_uint index, cl_mem buffer);
    void note_launch() { launched_ = true; }
    /// The host reads it, so it belongs to the case's output.
    void note_read(cl_mem buffer);

    /// Enqueues it. The size of `value` is a power of two.
    void fill(const DeviceMemory& buffer, std::uint64_t bytes, std::span<const std::byte> value,
              std::uint64_t offset = 0);
    /// Before each iteration, so that nothing which an earlier one left can pay or pass.
    void reset(bool verified, Poison poison = poison::usual);
    /// Whether the last iteration's kernels met the poison in a small buffer.
    [[nodiscard]] bool has_small_output() const;
    /// Of the buffers that were noted as read; nothing if there is none.
    std::optional<std::uint64_t> hash_those_read();
    /// An input that `verifier` overwrites gets its contents back, since more iterations may
    /// follow.
    void keeping_inputs(const std::function<void()>& verifier);

    /// Fails the case if a kernel has written outside a buffer.
    void check_guards();
    /// The same if an input no longer holds its contents.
    void check_inputs();
    /// Passes a buffer's contents to `use` piece by piece, each with its offset.
    void read_in_pieces(const DeviceMemory& buffer, std::uint64_t bytes,
                        const std::function<void(std::span<const std::byte>, std::uint64_t)>& use);
    std::uint64_t hash(const DeviceMemory& buffer, std::uint64_t bytes, std::uint64_t so_far = 0);
    /// Of those that are plain buffers.
    [[nodiscard]] std::set<cl_mem> handles() const;
    [[nodiscard]] std::uint64_t taken_over_bytes() const { return taken_over_bytes_; }

private:
    struct Entry {
        std::shared_ptr<PooledBuffer> pooled;
        std::string name;
        Role role;
        std::vector<std::byte> first_contents{};
        std::pair<cl::Kernel, cl_uint> argument{};
        /// The host overwrote all of it before the last iteration's first launch.
        bool uploaded = false;
        bool is_read = false;
        bool is_touched = false;
        std::shared_ptr<cl::Buffer> parking{};  ///< Of state. It is made when it is first needed.

        cl::Buffer pixels{};  ///< Of an image, which is filled by way of this. Likewise.
        /// Or else from these, by the pattern that they repeat.
        std::map<std::vector<std::byte>, std::vector<std::byte>> host_pixels{};

        [[nodiscard]] GuardedBuffer& memory() const { return pooled->memory; }
    };

    /// Buffers that are equal in this can stand in for each other.
    using Likeness =
        std::tuple<Role, std::uint64_t, std::vector<std::size_t>, Storage, ImageShape, bool>;

    /// Null if the pool has none that this case could use.
    std::shared_ptr<PooledBuffer> take_over(const Likeness& wanted);
    /// Puts another case's state by, and this case's in its place.
    void claim(const Entry& entry);
    Entry* find(const DeviceMemory& buffer);
    /// Has `set` repeat the pattern in the memory, or for an image in a buffer that is then copied
    /// to it.
    void set_through_buffer(const DeviceMemory& memory, std::span<const std::byte> pattern,
                            const std::function<void(const DeviceMemory&)>& set);
    void set_all(Entry& entry, Poison contents);
    [[nodiscard]] std::string title(const Entry& entry) const;

    Session* session_;
    BufferPool* pool_;
    Timeline* timeline_;
    Guards guards_;
    Outcome* outcome_;
    bool guards_work_;
    std::vector<Entry> entries_;
    std::unordered_map<const void*, std::size_t> positions_;  ///< In `entries_`.
    /// Those of other open cases that this one has not taken over.
    std::multimap<Likeness, std::weak_ptr<PooledBuffer>> on_offer_;
    std::uint64_t taken_over_bytes_ = 0;
    bool launched_ = true;
    bool keeps_inputs_ = false;
};

}  // namespace runner
