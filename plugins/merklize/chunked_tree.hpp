// `overlap: chunks`: while one chunk of leaves is hashed, the next goes up and the last comes down.
//
// A chunk climbs only a few levels, since each level is a download of its own. The nodes that it
// reaches stay on the device, as the leaves of the top tree, which is built last.
#pragma once

#include "checks.hpp"
#include "leaves.hpp"
#include "tree_builder.hpp"

namespace merklize {

inline constexpr clr::Integer chunk_size{"chunk_size",
                                         "Leaves in a chunk; a power of two",
                                         {.min = 2, .automatic = true, .tuning = true}};

struct Chunking {
    static constexpr std::uint64_t most_chunks = 1U << 16U;

    explicit Chunking(const clr::Settings& settings)
        : size{settings.size()},
          leaves{std::min(size, settings[chunk_size] != 0
                                    ? static_cast<std::uint64_t>(settings[chunk_size])
                                    : std::max(usual_leaves(settings), size / most_chunks))},
          streams{settings.has(input)},
          keeps_tree{settings[keep] == "tree"} {}

    /// Each chunk costs a gap between uploads, and the last one's download overlaps nothing.
    static std::uint64_t usual_leaves(const clr::Settings& settings) {
        return 1U << (settings[keep] == "tree" ? 20U : 22U);
    }

    std::uint64_t size;
    std::uint64_t leaves;  ///< Of a chunk.
    bool streams;          ///< The host, too, holds only the chunks that are under way.
    bool keeps_tree;
    std::uint64_t chunks = size / leaves;
    std::uint64_t under_way = std::min<std::uint64_t>(chunks, 3);
    /// The nodes that a chunk hands to the top tree, which so has no more leaves than a chunk.
    std::uint64_t handed = std::max<std::uint64_t>(leaves / std::max<std::uint64_t>(chunks, 32), 1);
    std::uint64_t top = chunks * handed;
    std::uint64_t on_host = streams ? under_way * leaves : size;
};

class ChunkedTree {
public:
    static void plan(clr::Plan& plan) {
        const auto asked = static_cast<std::uint64_t>(plan[chunk_size]);
        if (asked != 0 && !std::has_single_bit(asked))
            throw clr::Error{
                "chunk_size ",         asked,   " is not a power of two; the nearest are ",
                std::bit_floor(asked), " and ", std::bit_ceil(asked)};
        const Chunking shape{plan};
        if (shape.chunks > Chunking::most_chunks)
            throw clr::Error{
                "chunk_size ", asked,    " makes more than ", Chunking::most_chunks, " chunks of ",
                shape.size,    " leaves"};
        for (std::uint64_t i = 0; i < 2 * shape.under_way; ++i)
            plan.device_buffer(shape.leaves, sizeof(Node));
        plan.mirrored_buffer(shape.top, sizeof(Node));
        plan.mirrored_buffer(shape.top, sizeof(Node));
        plan.host_array((shape.keeps_tree ? 2 : 1) * shape.on_host, sizeof(Node));
    }

    explicit ChunkedTree(clr::Context& context)
        : shape_{context},
          builder_{context},
          leaves_{shape_.streams ? context.host_array<Node>(shape_.on_host, context.host_memory())
                                 : all_leaves(context)},
          nodes_{context.host_output<Node>(shape_.keeps_tree ? shape_.on_host : 1, leaves_.kind())},
          top_{top_on_host(context)},
          top_leaves_{context.allocate<Node>(shape_.top)},
          top_tree_{context.allocate<Node>(shape_.top)} {
        context.choose(chunk_size, shape_.leaves);
        for (std::uint64_t i = 0; i < shape_.under_way; ++i) {
            stations_.push_back(
                {context.allocate<Node>(shape_.leaves), context.allocate<Node>(shape_.leaves)});
        }
    }

    void run(clr::Context& context) {
        const clr::Work work{.bytes = (shape_.keeps_tree ? 2 : 1) * shape_.size * sizeof(Node),
                             .items = shape_.size - 1,
                             .unit = "hashes"};
        top_[0] = Node{};
        context.host_phase("end_to_end", work, [&] {
            pass_chunks(context, [](std::uint64_t /*chunk*/) {});
            finish_top(context);
        });
    }

    Node verified_root(clr::Context& context) {
        if (!shape_.keeps_tree) {
            std::vector<Node> roots(shape_.chunks);
            for (std::uint64_t chunk = 0; chunk < shape_.chunks; ++chunk)
                roots[chunk] = root_of(fetch_leaves(context, chunk));
            expect_slot(1, top_[1], root_of(roots));
        } else if (shape_.streams) {
            // The timed pass has let the lower levels go, but the top that it made hangs on them.
            pass_chunks(context, [&](std::uint64_t chunk) { expect_chunk(chunk); });
            expect_tree(top_.subspan(shape_.top), top_);
        } else {
            expect_tree(leaves_, nodes_);
        }
        return top_[1];
    }

    void save(clr::Context& context) {
        if (!shape_.keeps_tree) return context.write(output, top_.subspan(1));
        if (!shape_.streams) return context.write(output, nodes_);
        if (!context.has(output)) return;
        context.write(output, top_, 0, shape_.size);
        pass_chunks(context, [&](std::uint64_t chunk) {
            expect_chunk(chunk);
            for (std::uint64_t count = shape_.leaves / 2; count > shape_.handed; count /= 2)
                context.write(output, level(chunk, count), first_slot(chunk, count), shape_.size);
        });
    }

private:
    /// The buffers of a chunk that is under way, and the commands that last used them.
    struct Station {
        clr::Buffer<Node> leaves;
        clr::Buffer<Node> tree;
        clr::Mark hashed{};
        clr::Mark downloaded{};
    };

    static constexpr unsigned upload_queue = 1;
    static constexpr unsigned download_queue = 2;

    /// The slots from 0 up to the last of the top tree's leaves, or up to the root.
    clr::HostArray<Node> top_on_host(clr::Context& context) const {
        if (shape_.keeps_tree && !shape_.streams) return nodes_.part(0, 2 * shape_.top);
        return context.host_output<Node>(shape_.keeps_tree ? 2 * shape_.top : 2, leaves_.kind());
    }

    [[nodiscard]] std::uint64_t place_on_host(std::uint64_t chunk) const {
        return chunk * shape_.leaves % shape_.on_host;
    }

    [[nodiscard]] clr::HostArray<Node> leaves_of(std::uint64_t chunk) const {
        return leaves_.part(place_on_host(chunk), shape_.leaves);
    }

    [[nodiscard]] clr::HostArray<Node> fetch_leaves(const clr::Context& context,
                                                    std::uint64_t chunk) const {
        const clr::HostArray<Node> leaves = leaves_of(chunk);
        if (shape_.streams) read_leaves(context, leaves.subspan(0), chunk * shape_.leaves);
        return leaves;
    }

    /// Of the level on which each chunk has `count` nodes.
    [[nodiscard]] std::uint64_t first_slot(std::uint64_t chunk, std::uint64_t count) const {
        return (shape_.chunks + chunk) * count;
    }

    [[nodiscard]] clr::HostArray<Node> level(std::uint64_t chunk, std::uint64_t count) const {
        if (count == shape_.handed) return top_.part(first_slot(chunk, count), count);
        return nodes_.part(shape_.streams ? place_on_host(chunk) + count : first_slot(chunk, count),
                           count);
    }

    /// When it streams, `arrived` hears of each chunk before the host's memory passes to another.
    void pass_chunks(clr::Context& context, const auto& arrived) {
        for (std::uint64_t chunk = 0; chunk < shape_.chunks + shape_.under_way; ++chunk) {
            Station& station = stations_[chunk % shape_.under_way];
            if (shape_.streams && chunk >= shape_.under_way) {
                context.wait_for(station.downloaded);
                arrived(chunk - shape_.under_way);
            }
            if (chunk < shape_.chunks) enqueue_chunk(context, chunk, station);
        }
    }

    void enqueue_chunk(clr::Context& context, std::uint64_t chunk, Station& station) {
        const clr::Mark uploaded = context.on_queue(upload_queue, {station.hashed}, [&] {
            context.copy(fetch_leaves(context, chunk), station.leaves);
        });
        station.hashed = context.on_queue(0, {uploaded, station.downloaded}, [&] {
            builder_.enqueue(context, station.leaves, station.tree, shape_.handed);
            const std::uint64_t bytes = shape_.handed * sizeof(Node);
            context.command([&](auto* after, cl::Event* event) {
                context.queue().enqueueCopyBuffer(station.tree.handle(), top_leaves_.handle(),
                                                  bytes, chunk * bytes, bytes, after, event);
            });
        });
        station.downloaded = context.on_queue(download_queue, {station.hashed}, [&] {
            for (std::uint64_t count = shape_.leaves / 2;
                 shape_.keeps_tree && count > shape_.handed; count /= 2)
                context.copy(station.tree, level(chunk, count), count);
        });
    }

    void finish_top(clr::Context& context) {
        builder_.enqueue(context, top_leaves_, top_tree_);
        if (shape_.keeps_tree || shape_.top == 1)
            context.copy(top_leaves_, top_.part(shape_.top, shape_.top));
        if (shape_.top > 1)
            context.copy(top_tree_, top_.part(1, shape_.keeps_tree ? shape_.top - 1 : 1), 1);
    }

    void expect_chunk(std::uint64_t chunk) const {
        std::span<const Node> children = leaves_of(chunk);
        for (std::uint64_t count = shape_.leaves / 2; count >= shape_.handed; count /= 2) {
            expect_parents(children, level(chunk, count), first_slot(chunk, count));
            children = level(chunk, count);
        }
    }

    Chunking shape_;
    TreeBuilder builder_;
    clr::HostArray<Node> leaves_;
    clr::HostArray<Node> nodes_;
    clr::HostArray<Node> top_;
    clr::Buffer<Node> top_leaves_;
    clr::Buffer<Node> top_tree_;
    std::vector<Station> stations_;
};

}  // namespace merklize
