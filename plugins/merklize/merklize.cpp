// A binary Merkle tree of BLAKE3 hashes.
#include "../common/device_needs.hpp"
#include "chunked_tree.hpp"
#include "whole_tree.hpp"

#include <numeric>
#include <variant>

namespace merklize {
namespace {

constexpr clr::Choice overlap{
    "overlap", "chunks uploads, hashes and downloads at once, in one phase", "none|chunks"};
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
    static constexpr auto info = clr::describe({.name = "merklize",
                                                .summary = "Builds a BLAKE3 Merkle tree",
                                                .size_unit = "leaves",
                                                .default_sizes = "2^20"},
                                               input, output, pad, keep, overlap, chunk_size,
                                               variant, clr::work_group_size, clr::host_memory);

    static void plan(clr::Plan& plan) {
        if (plan.has(input)) plan.set_size(leaves_in_file(plan));
        const std::uint64_t size = plan.size();
        if (size != size_above(size)) {
            throw clr::Error{"the size ", size, " is not a power of two from 2; ",
                             nearest_sizes(size, size),
                             " (for an input file of any length, set `pad: zero`)"};
        }
        if (plan[overlap] == "chunks") return ChunkedTree::plan(plan);
        WholeTree::plan(plan);
    }

    explicit Merklize(clr::Context& context)
        : way_{way_for(shipped::with_64_bit_integers(context))} {
        check_known_answer(context);
    }

    void run(clr::Context& context) {
        std::visit([&](auto& way) { way.run(context); }, way_);
    }

    void verify(clr::Context& context) {
        std::visit([&](auto& way) { context.output("root", hex(way.verified_root(context))); },
                   way_);
    }

    void save(clr::Context& context) {
        std::visit([&](auto& way) { way.save(context); }, way_);
    }

private:
    using Way = std::variant<WholeTree, ChunkedTree>;

    static Way way_for(clr::Context& context) {
        if (context[overlap] == "chunks") return ChunkedTree{context};
        if (context[chunk_size] != 0) context.warn("chunk_size acts only with overlap: chunks");
        return WholeTree{context};
    }

    Way way_;
};

}  // namespace
}  // namespace merklize

CLRUNNER_PLUGIN(merklize::Merklize)
