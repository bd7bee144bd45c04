// Reading, writing, copying and atomic additions through a working set in global memory.
#pragma once

#include "../common/trial.hpp"
#include "measure.hpp"

namespace sheet {

inline constexpr clr::Choice stores{
    "stores",
    "For write and copy: streaming passes the caches by; auto tries both",
    "auto|cached|streaming",
    {.tuning = true}};

inline constexpr clr::Choice streams{
    "streams",
    "For read: how many places a work-item reads at once; auto tries both",
    "auto|one|four",
    {.tuning = true}};

class Streams : public Measure {
public:
    explicit Streams(clr::Context& context)
        : access_{context[access]},
          bytes_{context.size()},
          // An odd number keeps every bit of a sum.
          passes_{static_cast<std::uint32_t>(
              traffic_bytes(context) / (access_ == "atomic" ? 16 : 1) / bytes_ | 1U)},
          words_{context.zeroed<std::uint32_t>(bytes_ / 4)},
          counter_{context.helper_kernel(file, "count_right", layout_define(context))} {
        clr::Kernel fill = context.helper_kernel(file, "fill_all", layout_define(context));
        const std::vector<std::pair<std::string, clr::Kernel>> ways = ways_for(context);
        choose_sizes(context, context.work_group_size(
                                  {fill, counter_, ways.front().second, ways.back().second},
                                  takes_long_runs(context) ? 1 : 256));
        launch(context, fill, bytes_, 0);
        const auto [way, kernel] = shipped::fastest(
            context, ways, [&](auto& one) { launch(context, one.second, bytes_, 0); });
        kernel_ = kernel;
        if (!way.empty()) context.choose(parameter(), way);
        if (access_ != "read") return;
        std::uint32_t sum = 0;
        for (std::uint64_t i = 0; i < words_.size(); ++i) {
            const std::uint32_t product = static_cast<std::uint32_t>(i) * 0x9e3779b9U;
            sum += product ^ (product >> 15U);
        }
        sum_of_words_ = sum;
    }

    void run(clr::Context& context) override {
        const std::uint64_t moved = bytes_ * passes_;
        const clr::Work work = access_ == "atomic"
                                   ? clr::Work{.items = moved / 4, .unit = "atomics"}
                                   : clr::Work{.bytes = moved};
        added_ += ++salt_ * passes_;
        context.phase("kernel", work, [&] { launch(context, kernel_, bytes_, salt_); });
    }

    void verify(clr::Context& context) override {
        if (access_ == "read") {
            const std::uint32_t right = sum_of_words_ * passes_ + salt_ * parts_;
            if (const std::uint32_t sum = sum_of_notes(context); sum != right)
                throw clr::Wrong{"the sum of all that was read is ", sum, ", not ", right};
            return;
        }
        const std::uint64_t written = access_ == "copy" ? bytes_ / 2 : bytes_;
        context.fill(notes_, std::uint8_t{0});
        launch(context, counter_, written, access_ == "atomic" ? added_ : salt_, bytes_ - written,
               std::uint32_t{access_ == "write" ? 0U : 1U});
        if (const std::uint32_t right = sum_of_notes(context); right != written / 4)
            throw clr::Wrong{"only ", right, " of ", written / 4, " words are right"};
    }

private:
    static constexpr const char* file = "memory_stream.cl";

    [[nodiscard]] const clr::Choice& parameter() const {
        return access_ == "read" ? streams : stores;
    }

    /// The kernels to try, each with its value of that parameter.
    std::vector<std::pair<std::string, clr::Kernel>> ways_for(clr::Context& context) const {
        const auto kernel = [&](const std::string& name) {
            return context.kernel(file, name, layout_define(context));
        };

        if (access_ == "atomic") return {{"", kernel("add_atomically")}};
        std::vector<std::pair<std::string, clr::Kernel>> ways;
        const std::string asked = context[parameter()];
        for (const std::string way :
             access_ == "read" ? std::array{"four", "one"} : std::array{"cached", "streaming"}) {
            if (asked == "auto" || asked == way)
                ways.emplace_back(way, kernel(access_ + "_" + way));
        }
        return ways;
    }

    void choose_sizes(clr::Context& context, std::uint64_t group) {
        const std::uint64_t units = context.compute_units();
        // On a GPU, passes are made by no more work-items than run at once. More would come in
        // waves, each of which would keep to its own share of the working set.
        const std::uint64_t on_a_gpu =
            std::min(bytes_ / 64, std::max(1024 * units, bytes_ / 16384));
        group_ = group;
        items_ = clr::round_up(takes_long_runs(context) ? 64 * units : on_a_gpu, group);
        parts_ = static_cast<std::uint32_t>(takes_long_runs(context) ? units : items_);
        notes_ = context.zeroed<std::uint32_t>(1 + parts_);
    }

    void launch(clr::Context& context, clr::Kernel& kernel, std::uint64_t bytes, std::uint32_t salt,
                auto... more) const {
        context.launch(kernel.bind(words_, bytes, passes_, salt, parts_, notes_, more...), {items_},
                       {group_});
    }

    std::uint32_t sum_of_notes(clr::Context& context) const {
        const std::vector<std::uint32_t> notes = context.download(notes_);
        return sum_of(std::span{notes}.subspan(1));
    }

    std::string access_;
    std::uint64_t bytes_;
    std::uint32_t passes_;
    clr::Buffer<std::uint32_t> words_;
    clr::Kernel counter_;
    clr::Kernel kernel_;
    clr::Buffer<std::uint32_t> notes_;
    std::uint64_t items_ = 0;
    std::uint64_t group_ = 0;
    std::uint32_t parts_ = 0;
    std::uint32_t salt_ = 0;   ///< Of the last launch.
    std::uint32_t added_ = 0;  ///< To each word, by all atomic additions.
    std::uint32_t sum_of_words_ = 0;
};

}  // namespace sheet
