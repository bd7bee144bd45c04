// A device's peak rate of multiply-adds.
#include <clrunner/plugin.hpp>
#include <numeric>

#include <set>
#include "../common/trial.hpp"

namespace {

namespace clr = clrunner;

constexpr clr::Choice type{"type", "What is multiplied and added", "f32|f64|f16|i32"};
constexpr clr::Integer lanes{
    "lanes",
    "Values in a vector: 1, 2, 4, 8 or 16; auto tries 1 and the device's own",
    {.min = 1, .max = 16, .automatic = true, .tuning = true}};

/// With starts below 128, the values stay below 2048, up to which a half holds whole numbers.
constexpr std::uint32_t steps = 1920;
constexpr std::uint32_t start_limit = 128;

struct Shape {
    clr::Kernel kernel;
    std::uint64_t lanes;
    std::uint64_t chains;
    std::uint64_t group;

    [[nodiscard]] std::uint64_t operations_each() const { return 2 * lanes * chains * steps; }
    [[nodiscard]] std::uint64_t items_for(std::uint64_t operations) const {
        return clr::round_up(clr::divide_up(operations, operations_each()), group);
    }
};

class Arithmetic {
public:
    static constexpr auto info =
        clr::describe({.name = "sheet_arithmetic",
                       .summary = "Measures the peak rate of multiply-adds",
                       .size_unit = "operations per compute unit",
                       .default_sizes = "2^30"},
                      type, lanes, clr::work_group_size);

    static void plan(clr::Plan& plan) {
        const auto asked = static_cast<std::uint64_t>(plan[lanes]);
        if (asked != 0 && !std::has_single_bit(asked))
            throw clr::Error{"lanes is ", asked, ", not 1, 2, 4, 8 or 16"};
        if (plan.size() > std::uint64_t{1} << 40U) throw clr::Error{"the size is at most 2^40"};
    }

    explicit Arithmetic(clr::Context& context)
        : starts_(256), operations_{context.size() * context.compute_units()} {
        const clr::Random random = context.random_stream();
        for (std::size_t i = 0; i < starts_.size(); ++i)
            starts_[i] = random.at<std::uint32_t>(i) % start_limit;
        device_starts_ = context.upload(starts_);
        ones_ = context.upload(std::vector<std::int32_t>(16, 1));
        minus_ones_ = context.upload(std::vector<std::int32_t>(16, -1));

        const std::vector<Shape> shapes = shapes_for(context);
        const std::uint64_t tried = clr::divide_up(operations_, 8);
        std::uint64_t most_items = 1;
        for (const Shape& shape : shapes) most_items = std::max(most_items, shape.items_for(tried));
        results_ = context.zeroed<std::uint32_t>(most_items);
        shape_ = shipped::fastest(context, shapes, [&](Shape& shape) {
            launch(context, shape, shape.items_for(tried), ones_);
        });
        context.choose(lanes, shape_.lanes);
        context.work_group_size({shape_.kernel}, shape_.group);
        results_ = context.allocate<std::uint32_t>(shape_.items_for(operations_));
    }

    void run(clr::Context& context) {
        const clr::Work work{.items = results_.size() * shape_.operations_each(),
                             .unit = context[type] == "i32" ? "OP" : "FLOP"};
        context.phase("kernel", work, [&] { launch(context, shape_, results_.size(), ones_); });
    }

    void verify(clr::Context& context) {
        expect_results(context, "result", 1);
        // The timed launch proves that each step is taken, and this one that a step multiplies.
        context.fill(results_, clr::poison_byte);
        launch(context, shape_, results_.size(), minus_ones_);
        expect_results(context, "with the factor -1, result", -1);
    }

private:
    static std::uint64_t own_lanes(const clr::Context& context) {
        const std::string name = context[type];
        const cl::Device& device = context.device();
        cl_uint width = device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>();
        if (name == "f64") width = device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE>();
        if (name == "i32") width = device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_INT>();
        // Many GPUs take halves in pairs, and do not say so.
        if (name == "f16")
            width = std::max(2U, device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF>());
        return std::bit_floor(std::clamp(width, 1U, 16U));
    }

    static std::vector<Shape> shapes_for(clr::Context& context) {
        const std::string name = context[type];
        const std::map<std::string, std::string> spelled{
            {"f16", "half"}, {"f32", "float"}, {"f64", "double"}, {"i32", "uint"}};
        const bool by_ptx =
            name == "f16" && !context.supports("cl_khr_fp16") && context.nvidia_generation() >= 6;
        if (name == "f64") context.require("cl_khr_fp64");
        if (name == "f16" && !by_ptx) context.require("cl_khr_fp16");

        std::set<std::uint64_t> widths{1, own_lanes(context)};
        if (by_ptx) widths = {2};
        if (context[lanes] != 0) widths = {static_cast<std::uint64_t>(context[lanes])};
        if (by_ptx && !widths.contains(2))
            throw clr::Skip{"this GPU takes halves only with lanes: 2"};

        std::vector<Shape> shapes;
        for (const std::uint64_t width : widths) {
            // A CPU's compiler either takes the vectors as they are, or makes them of work-items.
            const bool is_simd = context.is_cpu() && width > 1;
            const std::uint64_t chains = is_simd ? 12 : 8;
            const clr::Kernel kernel = context.kernel(
                "arithmetic.cl", "multiply_add",
                clr::text("TYPE=", spelled.at(name), " LANES=", width, " CHAINS=", chains,
                          " STEPS=", steps, by_ptx ? " HALVES_BY_PTX" : ""));
            std::set<std::uint64_t> groups{context.work_group_size({kernel}, is_simd ? 1 : 64)};
            if (!context.is_cpu()) groups.insert(context.work_group_size({kernel}, 256));
            for (const std::uint64_t group : groups)
                shapes.push_back({kernel, width, chains, group});
        }
        return shapes;
    }

    void launch(clr::Context& context, Shape& shape, std::uint64_t items,
                const clr::Buffer<std::int32_t>& factors) const {
        context.launch(shape.kernel.bind(device_starts_, results_, factors), {items},
                       {shape.group});
    }

    void expect_results(clr::Context& context, const char* what, std::int32_t factor) const {
        std::vector<std::uint32_t> ends = starts_;
        for (std::uint32_t& value : ends) {
            for (std::uint32_t step = 0; step < steps; ++step)
                value = (value + 1) * static_cast<std::uint32_t>(factor);
        }
        std::array<std::uint32_t, 8> sums{};
        for (std::size_t i = 0; i < sums.size(); ++i) {
            const auto own = std::span{ends}.subspan(i, shape_.lanes * shape_.chains);
            sums.at(i) = std::accumulate(own.begin(), own.end(), 0U);
        }
        clr::expect_equal(what, context.download(results_),
                          [&](std::uint64_t i) { return sums.at(i % sums.size()); });
    }

    std::vector<std::uint32_t> starts_;
    std::uint64_t operations_;
    clr::Buffer<std::uint32_t> device_starts_;
    clr::Buffer<std::int32_t> ones_;
    clr::Buffer<std::int32_t> minus_ones_;
    clr::Buffer<std::uint32_t> results_;
    Shape shape_{};
};

}  // namespace

CLRUNNER_PLUGIN(Arithmetic)
