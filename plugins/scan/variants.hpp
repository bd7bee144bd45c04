// The variants: which kernels make the scan, and how they are launched.
#pragma once

#include <clrunner/plugin.hpp>

#include <bit>
#include <memory>
#include <string>
#include <vector>

namespace scan {

namespace clr = clrunner;

inline constexpr clr::Choice variant{
    "variant",
    "Kernel; auto is the fastest that the device and the build allow",
    "auto|hillis_steele|multi_pass|single_pass|single_pass_ptx|cpu",
    {.tuning = true}};

inline constexpr clr::Choice order{
    "order", "Of the additions; fixed gives the same bits on every run", "any|fixed"};

/// Signed sums wrap to the same bits as unsigned ones, and so share their kernels.
template <class T>
std::string defines() {
    if constexpr (std::is_integral_v<T>) return clr::type_define<std::make_unsigned_t<T>>();
    return clr::type_define<T>();
}

template <class T>
class Scanner {
public:
    virtual ~Scanner() = default;
    virtual void enqueue(clr::Context& context, const clr::Buffer<T>& in, const clr::Buffer<T>& out,
                         std::uint32_t exclusive) = 0;
    /// The most additions that lie between an input and an output.
    [[nodiscard]] virtual std::uint64_t depth() const = 0;
};

/// A size that the kernel's source defines, and that a config may therefore change.
template <class T>
std::uint64_t size_in_kernel(clr::Context& context, const std::string& name, const char* macro,
                             std::int64_t usual) {
    const std::int64_t value = context.macro(name + ".cl", macro, defines<T>(), usual);
    if (value < 1) throw clr::Error{macro, " must be at least 1, not ", value};
    return static_cast<std::uint64_t>(value);
}

/// The sizes that tile.cl and group_sum.cl work with.
template <class T>
struct RegisterTile {
    RegisterTile() = default;
    RegisterTile(clr::Context& context, const std::string& name, std::uint64_t items)
        : rows{size_in_kernel<T>(context, name, "ROWS", usual_rows(name))}, group{items} {}

    static std::int64_t usual_rows(const std::string& name) {
        if (sizeof(T) == 4) return 16;
        return name == "single_pass_ptx" ? 12 : 8;
    }

    std::uint64_t rows = 0;
    std::uint64_t group = 0;

    [[nodiscard]] std::uint64_t length() const { return 4 * rows * group; }
    [[nodiscard]] std::uint64_t depth() const { return 2 * rows + clr::group_sum_depth(group) + 8; }
    [[nodiscard]] clr::Local<T> scratch() const { return {2 * group}; }
    [[nodiscard]] clr::Local<T> before() const { return {(rows + 1) * group}; }
};

/// Scans tiles, with their totals scanned in the same way, level upon level, until one tile is
/// left.
template <class T>
class LevelScanner : public Scanner<T> {
public:
    LevelScanner(clr::Context& context, std::string name) : name_{std::move(name)} {
        const std::string file = name_ + ".cl";
        scan_ = context.kernel(file, "scan_tiles", defines<T>());
        other_ = context.kernel(file, name_ == "hillis_steele" ? "add_offsets" : "sum_tiles",
                                defines<T>());
        if (name_ == "multi_pass") {
            group_ = context.work_group_size({scan_, other_}, 128);
            registers_ = {context, name_, group_};
            tile_ = registers_.length();
            tile_depth_ = registers_.depth();
        } else {
            group_ = context.work_group_size({scan_, other_}, 256);
            tile_ = std::max<std::uint64_t>(group_, 2);
            tile_depth_ = std::bit_width(tile_) + 1;
        }
        std::uint64_t count = context.size();
        do {
            count = clr::divide_up(count, tile_);
            levels_.push_back({context.allocate<T>(count), context.allocate<T>(count)});
        } while (count > 1);
    }

    void enqueue(clr::Context& context, const clr::Buffer<T>& in, const clr::Buffer<T>& out,
                 std::uint32_t exclusive) override {
        enqueue_level(context, 0, in, out, exclusive);
    }

    /// Each level is passed once on the way up and once on the way down.
    [[nodiscard]] std::uint64_t depth() const override { return 2 * levels_.size() * tile_depth_; }

private:
    struct Level {
        clr::Buffer<T> totals;
        clr::Buffer<T> offsets;
    };

    void enqueue_level(clr::Context& context, std::size_t level, const clr::Buffer<T>& in,
                       const clr::Buffer<T>& out, std::uint32_t exclusive) {
        const Level& above = levels_[level];
        const std::uint64_t tiles = above.totals.size();
        const auto launch = [&](const clr::Kernel& kernel) {
            context.launch(kernel, {tiles * group_}, {group_});
        };
        const auto scan_totals = [&] {
            enqueue_level(context, level + 1, above.totals, above.offsets, 1);
        };
        if (name_ == "hillis_steele") {
            const auto tile = static_cast<std::uint32_t>(tile_);
            launch(scan_.bind(in, out, above.totals, in.size(), exclusive, tile,
                              clr::Local<T>{2 * tile_}));
            if (tiles == 1) return;
            scan_totals();
            return launch(other_.bind(out, above.offsets, in.size(), tile));
        }
        const RegisterTile<T>& tile = registers_;
        if (tiles > 1) {
            launch(other_.bind(in, above.totals, in.size(), tile.scratch()));
            scan_totals();
        }
        launch(scan_.bind(in, out, above.offsets, in.size(), exclusive, tile.scratch(),
                          tile.before()));
    }

    std::string name_;
    clr::Kernel scan_;
    clr::Kernel other_;
    std::uint64_t group_ = 0;
    RegisterTile<T> registers_;
    std::uint64_t tile_ = 0;
    std::uint64_t tile_depth_ = 0;
    std::vector<Level> levels_;
};

/// A single pass with a tile per work-group.
template <class T>
class GpuScanner : public Scanner<T> {
public:
    GpuScanner(clr::Context& context, const std::string& name)
        : fixed_{std::is_floating_point_v<T> && context[order] == "fixed"},
          kernel_{context.kernel(name + ".cl", "scan_all",
                                 defines<T>() + (fixed_ ? " FIXED_ORDER" : ""))},
          tile_{context, name, context.work_group_size({kernel_}, 128)},
          tiles_{clr::divide_up(context.size(), tile_.length())},
          // In a fixed order, each batch of tiles has one too.
          mailboxes_{context, fixed_ ? 2 * tiles_ : tiles_} {
        if (name == "single_pass_ptx" && tile_.group % 32 != 0) {
            throw clr::Skip{"single_pass_ptx needs a work_group_size that is a multiple of 32"};
        }
    }

    void enqueue(clr::Context& context, const clr::Buffer<T>& in, const clr::Buffer<T>& out,
                 std::uint32_t exclusive) override {
        kernel_.bind(in, out, mailboxes_.words, mailboxes_.tickets, in.size(), exclusive,
                     ++mailboxes_.launches, tile_.scratch(), tile_.before());
        context.launch(kernel_, {tiles_ * tile_.group}, {tile_.group});
    }

    /// At worst each tile adds to the prefix of the one before it. Adding a zero rounds nothing, so
    /// a window of k tiles costs no more than k steps of that chain.
    [[nodiscard]] std::uint64_t depth() const override {
        return (fixed_ ? 4 : 3) * tile_.depth() + 2 * tiles_;
    }

private:
    bool fixed_;
    clr::Kernel kernel_;
    RegisterTile<T> tile_;
    std::uint64_t tiles_;
    clr::Mailboxes<T> mailboxes_;
};

/// A single pass with a tile per work-item.
template <class T>
class CpuScanner : public Scanner<T> {
public:
    explicit CpuScanner(clr::Context& context)
        : kernel_{context.kernel("cpu.cl", "scan_all", defines<T>())},
          group_{context.work_group_size({kernel_}, 1)},
          tile_{size_in_kernel<T>(context, "cpu", "TILE", 16384)},
          tiles_{clr::divide_up(context.size(), tile_)},
          mailboxes_{context, tiles_} {}

    void enqueue(clr::Context& context, const clr::Buffer<T>& in, const clr::Buffer<T>& out,
                 std::uint32_t exclusive) override {
        kernel_.bind(in, out, mailboxes_.words, mailboxes_.tickets, in.size(), exclusive,
                     ++mailboxes_.launches);
        context.launch(kernel_, {tiles_}, {group_});
    }

    [[nodiscard]] std::uint64_t depth() const override { return tile_ / 8 + 48 + tiles_; }

private:
    clr::Kernel kernel_;
    std::uint64_t group_;
    std::uint64_t tile_;
    std::uint64_t tiles_;
    clr::Mailboxes<T> mailboxes_;
};

template <class T>
std::unique_ptr<Scanner<T>> make_scanner(clr::Context& context) {
    const std::string atomics = "cl_khr_int64_base_atomics";
    constexpr unsigned volta = 7;
    const bool takes_ptx = context.nvidia_generation() >= volta;
    std::string best = takes_ptx && !context.is_spirv() ? "single_pass_ptx" : "single_pass";
    if (context.is_cpu()) best = "cpu";
    const std::string name =
        context.choose(variant, context.supports(atomics) ? best : "multi_pass");

    if (name == "hillis_steele" || name == "multi_pass") {
        return std::make_unique<LevelScanner<T>>(context, name);
    }
    if (name == "single_pass_ptx" && context.is_spirv()) {
        throw clr::Skip{"single_pass_ptx holds inline PTX, so it builds from source only"};
    }
    if (name == "single_pass_ptx" && !takes_ptx) {
        throw clr::Skip{"single_pass_ptx needs an NVIDIA GPU of compute capability 7 or more"};
    }
    context.require(atomics);
    if (name == "cpu") return std::make_unique<CpuScanner<T>>(context);
    return std::make_unique<GpuScanner<T>>(context, name);
}

}  // namespace scan
