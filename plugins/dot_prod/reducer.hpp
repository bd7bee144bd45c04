// The variants: which kernels make the dot product, and on how many work-items.
#pragma once

#include <clrunner/plugin.hpp>

#include <algorithm>
#include <string>

namespace dot_prod {

namespace clr = clrunner;

inline constexpr clr::Choice variant{"variant",
                                     "Kernel; auto is the fastest that the device allows",
                                     "auto|two_pass|one_pass|cpu",
                                     {.tuning = true}};
inline constexpr clr::Integer global_work_size{
    "global_work_size",
    "Work-items in all; a multiple of work_group_size",
    {.min = 1, .max = std::int64_t{1} << 30, .automatic = true, .tuning = true}};

template <class T>
class Reducer {
public:
    explicit Reducer(clr::Context& context) : count_{context.size()} {
        const std::string atomics = "cl_khr_int64_base_atomics";
        const std::string best = context.supports(atomics) ? "one_pass" : "two_pass";
        name_ = context.choose(variant, context.is_cpu() ? "cpu" : best);
        const auto kernel = [&](const char* name) {
            return context.kernel(name_ + ".cl", name, clr::type_define<T>());
        };
        if (name_ == "one_pass") {
            context.require(atomics);
            first_ = second_ = kernel("dot_all");
            choose_sizes(context);
            mailboxes_ = {context, part_count()};
        } else {
            first_ = kernel("dot_parts");
            second_ = kernel("sum_parts");
            choose_sizes(context);
            parts_ = context.allocate<T>(part_count());
        }
    }

    void enqueue(clr::Context& context, const clr::Buffer<T>& a, const clr::Buffer<T>& b,
                 const clr::Buffer<T>& dot) {
        const clr::Local<T> scratch{2 * group_};
        if (name_ == "one_pass") {
            first_.bind(a, b, dot, mailboxes_.words, mailboxes_.tickets, count_,
                        ++mailboxes_.launches, scratch);
            context.launch(first_, {items_}, {group_});
        } else if (name_ == "two_pass") {
            context.launch(first_.bind(a, b, parts_, count_, scratch), {items_}, {group_});
            context.launch(second_.bind(parts_, dot, part_count(), scratch), {group_}, {group_});
        } else {
            context.launch(first_.bind(a, b, parts_, count_), {items_}, {group_});
            context.launch(second_.bind(parts_, dot, part_count()), {1}, {1});
        }
    }

    /// The most roundings that lie between a product and the result.
    [[nodiscard]] std::uint64_t depth() const {
        constexpr std::uint64_t tails_and_lanes = 48;
        constexpr std::uint64_t block_steps = 256;
        const std::uint64_t each = count_ / items_;
        if (name_ == "cpu") return block_steps + each / 32 / block_steps + items_ + tails_and_lanes;
        return each / per_step + part_count() / group_ + 2 * clr::group_sum_depth(group_) +
               tails_and_lanes;
    }

private:
    /// What an item of a GPU takes from each vector at a time.
    static constexpr std::uint64_t per_step = 64 / sizeof(T);

    [[nodiscard]] std::uint64_t part_count() const {
        return name_ == "cpu" ? items_ : items_ / group_;
    }

    /// Whichever of the two sizes is not set is made to fit the other.
    void choose_sizes(clr::Context& context) {
        const bool cpu = name_ == "cpu";
        const auto asked_items = static_cast<std::uint64_t>(context[global_work_size]);
        group_ = context.work_group_size({first_, second_}, cpu ? 1 : 256, asked_items);

        const std::uint64_t least_each = cpu ? 16384 : per_step;
        // On a GPU, no more items than run at once: a second round leaves the memory idle.
        const std::uint64_t groups_per_unit = cpu ? 8 : clr::divide_up(4096 / sizeof(T), group_);
        const std::uint64_t groups = std::min(clr::divide_up(count_, least_each * group_),
                                              groups_per_unit * context.compute_units());
        items_ = context.choose(global_work_size, groups * group_);
    }

    std::uint64_t count_;
    std::string name_;
    clr::Kernel first_;
    clr::Kernel second_;
    std::uint64_t group_ = 0;
    std::uint64_t items_ = 0;
    clr::Buffer<T> parts_;
    clr::Mailboxes<T> mailboxes_;
};

}  // namespace dot_prod
