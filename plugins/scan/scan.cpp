// Inclusive and exclusive prefix sums.
#include "../common/device_needs.hpp"
#include "variants.hpp"

namespace scan {
namespace {

constexpr clr::Choice type{"type", "Element type; integer sums wrap", "f32|f64|u32|i32|u64|i64"};
constexpr clr::Choice mode{"mode", "Whether a sum includes its own element", "inclusive|exclusive"};
constexpr clr::InputFile input{"input", "File of elements; random if not given"};
constexpr clr::OutputFile output{"output", "File for the sums"};

template <class T>
class TypedScan {
public:
    explicit TypedScan(clr::Context& context)
        : exclusive_{context[mode] == "exclusive"},
          scanner_{make_scanner<T>(context)},
          values_{context.input<T>(input, context.size(), context.host_memory())},
          sums_{context.host_output<T>(context.size(), values_.kind())},
          device_values_{context.allocate<T>(context.size())},
          device_sums_{context.allocate<T>(context.size())} {}

    void run(clr::Context& context) {
        context.upload_phase(values_, device_values_);
        context.phase(
            "kernel",
            {.bytes = 2 * values_.size_bytes(), .items = values_.size(), .unit = "elements"},
            [&] { enqueue(context); });
        context.download_phase(device_sums_, sums_);
    }

    void verify(clr::Context& context) {
        if constexpr (std::is_floating_point_v<T>) {
            check_within_bound();
            if (context[order] == "fixed") check_same_bits(context);
        } else {
            std::make_unsigned_t<T> sum = 0;
            check_exactly("sum", sums_, 0, sum, [&](std::uint64_t i) { return values_[i]; });
        }
        check_on_whole_numbers(context);
        context.output("last", sums_.back());
    }

    void save(clr::Context& context) const { context.write(output, sums_); }

private:
    void enqueue(clr::Context& context) {
        scanner_->enqueue(context, device_values_, device_sums_, exclusive_ ? 1 : 0);
    }

    void check_within_bound() const {
        clr::ReferenceSum<T> reference{scanner_->depth()};
        for (std::uint64_t i = 0; i < values_.size(); ++i) {
            if (!exclusive_) reference.add(values_[i]);
            if (!reference.accepts(sums_[i])) {
                throw clr::Wrong{"sum[", i, "] is ", reference.difference(sums_[i])};
            }
            if (exclusive_) reference.add(values_[i]);
        }
    }

    void check_same_bits(clr::Context& context) {
        using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
        context.fill(device_sums_, clr::poison_byte);
        enqueue(context);
        clr::in_pieces<T>(sums_.size(), [&](std::span<T> piece, std::uint64_t first) {
            context.load(device_sums_, piece, first);
            for (std::uint64_t i = 0; i < piece.size(); ++i) {
                if (std::bit_cast<Bits>(piece[i]) == std::bit_cast<Bits>(sums_[first + i]))
                    continue;
                throw clr::Wrong{
                    "the order is not fixed: sum[", first + i, "] was ", sums_[first + i],
                    ", and in another launch ",     piece[i]};
            }
        });
    }

    /// `actual` begins at element `first`, and `sum` is that of all before it.
    template <class Sum, class Value>
    void check_exactly(const char* what, std::span<const T> actual, std::uint64_t first, Sum& sum,
                       const Value& value) const {
        for (std::uint64_t i = 0; i < actual.size(); ++i) {
            const Sum before = std::exchange(sum, sum + static_cast<Sum>(value(first + i)));
            const auto right = static_cast<T>(exclusive_ ? before : sum);
            if (actual[i] != right) {
                throw clr::Wrong{what,     "[",       first + i,
                                 "] is ",  actual[i], clr::poison_note(actual[i]),
                                 ", not ", right};
            }
        }
    }

    /// For integers too if they come from a file, which may be all zeros.
    void check_on_whole_numbers(clr::Context& context) {
        if (std::is_integral_v<T> && !context.has(input)) return;
        const clr::ExactTerms<T> exact{context.random_stream(), values_.size()};
        const auto value = [&](std::uint64_t i) { return exact.term(i); };
        clr::generate(context, device_values_, value);
        context.fill(device_sums_, clr::poison_byte);
        enqueue(context);
        std::int64_t sum = 0;
        clr::in_pieces<T>(values_.size(), [&](std::span<T> piece, std::uint64_t first) {
            context.load(device_sums_, piece, first);
            check_exactly("in the exact pass, sum", piece, first, sum, value);
        });
    }

    bool exclusive_;
    std::unique_ptr<Scanner<T>> scanner_;
    clr::HostArray<T> values_;
    clr::HostArray<T> sums_;
    clr::Buffer<T> device_values_;
    clr::Buffer<T> device_sums_;
};

struct Scan : clr::ByElementType<TypedScan, float, double, std::uint32_t, std::int32_t,
                                 std::uint64_t, std::int64_t> {
    static constexpr auto info = clr::describe(
        {.name = "scan", .summary = "Computes prefix sums", .default_sizes = "2^24"}, type, mode,
        order, input, output, variant, clr::work_group_size, clr::host_memory);

    static void plan(clr::Plan& plan) {
        const std::uint64_t each = clr::element_bytes(plan[type]);
        if (plan.has(input)) plan.set_size(file_elements(plan, type, input));
        plan.mirrored_buffer(plan.size(), each);
        plan.mirrored_buffer(plan.size(), each);
    }

    explicit Scan(clr::Context& context)
        : ByElementType{shipped::with_64_bit_integers(context), type} {}
};

}  // namespace
}  // namespace scan

CLRUNNER_PLUGIN(scan::Scan)
