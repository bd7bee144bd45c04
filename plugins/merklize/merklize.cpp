// A binary Merkle tree of BLAKE3 hashes, with every node kept.
#include "../common/device_needs.hpp"
#include "tree_builder.hpp"

#include <numeric>

namespace merklize {
namespace {

constexpr clr::InputFile input{"input", "File of 32-byte leaves; random if not given"};
constexpr clr::OutputFile output{"output", "File for the tree's slots; slot 1 is the root"};
constexpr clr::Choice pad{"pad", "zero fills the input up to the next valid size", "none|zero"};

std::uint64_t size_above(std::uint64_t leaves) {
    return std::bit_ceil(std::max<std::uint64_t>(leaves, 2));
}

std::string nearest_sizes(std::uint64_t whole_leaves, std::uint64_t begun_leaves) {
    if (whole_leaves < 2) return "the smallest is 2 leaves";
    return clr::text("the nearest are ", std::bit_floor(whole_leaves), " and ",
                     size_above(begun_leaves), " leaves");
}

std::uint64_t leaves_in_file(const clr::Settings& settings) {
    const std::uint64_t bytes = settings.file_bytes(input);
    const std::uint64_t begun = clr::divide_up(bytes, sizeof(Node));
    const std::uint64_t size = size_above(begun);
    if (bytes == size * sizeof(Node) || settings[pad] == "zero") return size;
    const std::string fault = bytes % sizeof(Node) != 0
                                  ? clr::text(bytes, " bytes, which are not whole 32-byte leaves")
                                  : clr::text(begun, " leaves, which is not a power of two from 2");
    throw clr::Error{settings.path(input),
                     " holds ",
                     fault,
                     "; ",
                     nearest_sizes(bytes / sizeof(Node), begun),
                     ", and `pad: zero` fills the file up to ",
                     size};
}

void check_known_answer(clr::Context& context) {
    const std::string right = "4eed7141ea4a5cd4b788606bd23f46e212af9cacebacdc7d1f4c6dc7f2511b98";
    std::array<std::uint8_t, 64> bytes{};
    std::iota(bytes.begin(), bytes.end(), std::uint8_t{0});
    const auto message = context.upload(bytes);
    for (const std::string form : {"bytes", "words"}) {
        const auto digest = context.zeroed<Node>(1);
        auto hash =
            context.helper_kernel("known_answer.cl", "hash_as_" + form, hash_defines(context));
        context.launch(hash.bind(message, digest, 1U), {1}, {1});
        const std::string actual = hex(context.download(digest).front());
        if (actual != right) {
            throw clr::Wrong{"known-answer test: bytes 0..63, read as ",
                             form,
                             ", hash to ",
                             actual,
                             ", not ",
                             right};
        }
    }
}

class Merklize {
public:
    static constexpr auto info =
        clr::describe({.name = "merklize",
                       .summary = "Builds a BLAKE3 Merkle tree and keeps every node",
                       .size_unit = "leaves",
                       .default_sizes = "2^20"},
                      input, output, pad, variant, clr::work_group_size, clr::host_memory);

    static void plan(clr::Plan& plan) {
        if (plan.has(input)) plan.set_size(leaves_in_file(plan));
        const std::uint64_t size = plan.size();
        if (size != size_above(size)) {
            throw clr::Error{"the size ", size, " is not a power of two from 2; ",
                             nearest_sizes(size, size),
                             " (for an input file of any length, set `pad: zero`)"};
        }
        plan.mirrored_buffer(size, sizeof(Node));
        plan.mirrored_buffer(size, sizeof(Node));
    }

    explicit Merklize(clr::Context& context)
        : builder_{shipped::with_64_bit_integers(context)},
          leaves_{context.host_array<Node>(context.size(), context.host_memory())},
          tree_{context.host_output<Node>(context.size(), leaves_.kind())},
          device_leaves_{context.allocate<Node>(context.size())},
          device_tree_{context.allocate<Node>(context.size())} {
        check_known_answer(context);
        if (context.has(input)) {
            context.read(input, std::as_writable_bytes(leaves_).first(context.file_bytes(input)));
        } else {
            context.random_stream().fill(std::span{leaves_.front().data(), 8 * leaves_.size()});
        }
    }

    void run(clr::Context& context) {
        // Slot 0 is no node, so it is set outside the phases.
        context.store(std::array<Node, 1>{}, device_tree_);
        context.upload_phase(leaves_, device_leaves_);
        context.phase(
            "kernel",
            {.bytes = 2 * leaves_.size_bytes(), .items = leaves_.size() - 1, .unit = "hashes"},
            [&] { builder_.enqueue(context, device_leaves_, device_tree_); });
        context.download_phase(device_tree_, tree_);
    }

    /// From the leaves up, so that the first difference is a cause and not a consequence.
    void verify(clr::Context& context) const {
        std::span<const Node> children = leaves_;
        for (std::uint64_t count = leaves_.size() / 2; count > 0; count /= 2) {
            clr::parallel_for(count, [&](std::uint64_t i) {
                expect_slot(count + i, hash_pair(children[2 * i], children[2 * i + 1]));
            });
            children = tree_.subspan(count, count);
        }
        expect_slot(0, Node{});
        context.output("root", hex(tree_[1]));
    }

    void save(clr::Context& context) const { context.write(output, tree_); }

private:
    void expect_slot(std::uint64_t slot, const Node& right) const {
        if (tree_[slot] == right) return;
        throw clr::Wrong{"slot ", slot, " is ", hex(tree_[slot]), ", not ", hex(right)};
    }

    TreeBuilder builder_;
    clr::HostArray<Node> leaves_;
    clr::HostArray<Node> tree_;
    clr::Buffer<Node> device_leaves_;
    clr::Buffer<Node> device_tree_;
};

}  // namespace
}  // namespace merklize

CLRUNNER_PLUGIN(merklize::Merklize)
