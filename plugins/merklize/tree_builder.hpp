// The variants: which kernel builds the tree, and how its levels are shared out over launches.
#pragma once

#include "blake3.hpp"

#include <clrunner/plugin.hpp>

#include <algorithm>
#include <bit>
#include <string>

namespace merklize {

namespace clr = clrunner;

inline constexpr clr::Choice variant{"variant",
                                     "Kernel; auto is simd on a CPU and fused elsewhere",
                                     "auto|per_level|fused|simd",
                                     {.tuning = true}};

/// Other vendors' GPUs multiply integers more slowly than they add them.
inline std::string hash_defines(const clr::Context& context) {
    return context.nvidia_generation() > 0 ? "MULTIPLY_ADD=1" : "MULTIPLY_ADD=0";
}

class TreeBuilder {
public:
    explicit TreeBuilder(clr::Context& context)
        : variant_{context.choose(variant, context.is_cpu() ? "simd" : "fused")},
          kernel_{context.kernel(variant_ + ".cl",
                                 variant_ == "per_level" ? "hash_level" : "hash_subtrees",
                                 defines(context))},
          group_{choose_group(context)},
          compute_units_{context.compute_units()} {}

    /// Up to the level of `narrowest` nodes, or further.
    void enqueue(clr::Context& context, const clr::Buffer<Node>& leaves,
                 const clr::Buffer<Node>& tree, std::uint64_t narrowest = 1) {
        for (std::uint64_t count = leaves.size() / 2; count >= narrowest;) {
            Climb climb;
            if (variant_ == "per_level") {
                kernel_.bind(leaves, tree, leaves.size(), count);
            } else if (variant_ == "fused") {
                climb = fused_climb(count);
                kernel_.bind(leaves, tree, leaves.size(), count, climb.width, climb.levels, 1U);
            } else {
                climb = simd_climb(count);
                kernel_.bind(leaves, tree, leaves.size(), count, climb.width, climb.levels);
            }
            const std::uint64_t items_each = variant_ == "fused" ? group_ : 1;
            context.launch(kernel_, {count / climb.width * items_each}, {group_});
            count >>= climb.levels;
        }
    }

private:
    /// One launch: each group, or item, starts from `width` nodes and makes `levels` levels.
    struct Climb {
        std::uint32_t width = 1;
        std::uint32_t levels = 1;
    };

    [[nodiscard]] std::string defines(const clr::Context& context) const {
        if (variant_ != "simd") return variant_ == "fused" ? hash_defines(context) : "";
        const bool wide = context.device().getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_INT>() >= 16;
        return wide ? "LANES=16" : "LANES=8";
    }

    std::uint64_t choose_group(clr::Context& context) const {
        const std::uint64_t usual =
            context.work_group_size({kernel_}, variant_ == "simd" ? 1 : 256);
        // On an H100, trees of a middling size are built soonest by one large group on each compute
        // unit. NVIDIA's driver reports a limit of 256 for every kernel, and runs larger groups.
        const bool is_middling = context.size() >= 1U << 17U && context.size() <= 1U << 20U;
        const bool is_free = kernel_.handle().getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(
                                 context.device())[0] == 0;
        return variant_ == "fused" && context.nvidia_generation() > 0 && is_middling && is_free
                   ? context.choose(clr::work_group_size, 512)
                   : usual;
    }

    static Climb climb_between(std::uint64_t first_width, std::uint64_t last_width) {
        return {static_cast<std::uint32_t>(first_width),
                static_cast<std::uint32_t>(std::bit_width(first_width / last_width))};
    }

    [[nodiscard]] Climb fused_climb(std::uint64_t count) const {
        const std::uint64_t items = std::bit_ceil(group_);
        // While there is work for many rounds of groups, hardly an item is ever idle.
        if (count > 32 * items * compute_units_)
            return climb_between(4 * items, clr::divide_up(items, 2));
        // Nearer the root, a launch costs more than idle items do.
        const std::uint64_t spread =
            std::bit_ceil(clr::divide_up(count, (items > 256 ? 1 : 4) * compute_units_));
        return climb_between(std::min(count, std::max(spread, items)), 1);
    }

    static Climb simd_climb(std::uint64_t count) {
        constexpr std::uint64_t fits_the_cache = 1024;
        constexpr std::uint64_t lanes = 8;
        return count > fits_the_cache ? climb_between(fits_the_cache, lanes)
                                      : climb_between(count, 1);
    }

    std::string variant_;
    clr::Kernel kernel_;
    std::uint64_t group_;
    std::uint64_t compute_units_;
};

}  // namespace merklize
