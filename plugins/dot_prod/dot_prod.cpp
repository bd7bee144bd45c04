// The dot product of two vectors, reduced to one value on the device.
#include "../common/device_needs.hpp"
#include "reducer.hpp"

namespace dot_prod {
namespace {

constexpr clr::Choice type{"type", "Element type", "f32|f64"};
constexpr clr::InputFile input_a{"input_a", "File of the first vector; random if not given"};
constexpr clr::InputFile input_b{"input_b", "File of the second vector; random if not given"};
constexpr clr::OutputFile output{"output", "File for the one value"};

template <class T>
class TypedDot {
public:
    explicit TypedDot(clr::Context& context)
        : reducer_{context},
          a_{context.input<T>(input_a, context.size(), context.host_memory())},
          b_{context.input<T>(input_b, context.size(), a_.kind())},
          dot_{context.host_output<T>(1, a_.kind())},
          device_a_{context.allocate<T>(context.size())},
          device_b_{context.allocate<T>(context.size())},
          device_dot_{context.allocate<T>(1)} {}

    void run(clr::Context& context) {
        const clr::Work work{.bytes = 2 * a_.size_bytes(), .items = a_.size(), .unit = "elements"};
        context.transfer_phase("upload", a_.kind(), work.bytes, [&] {
            context.copy(a_, device_a_);
            context.copy(b_, device_b_);
        });
        context.phase("kernel", work, [&] { enqueue(context); });
        context.download_phase(device_dot_, dot_);
        context.host_phase("host_loop", work, [&] {
            T sum = 0;
            for (std::uint64_t i = 0; i < a_.size(); ++i) sum += a_[i] * b_[i];
            host_dot_ = sum;
        });
    }

    void verify(clr::Context& context) {
        using Wide = typename clr::ReferenceSum<T>::Wide;
        clr::ReferenceSum<T> reference{reducer_.depth()};
        for (std::uint64_t i = 0; i < a_.size(); ++i) {
            reference.add(static_cast<Wide>(a_[i]) * static_cast<Wide>(b_[i]));
        }
        if (!reference.accepts(dot_[0])) throw clr::Wrong{"dot is ", reference.difference(dot_[0])};
        check_on_whole_numbers(context);
        context.output("dot", dot_[0]);
    }

    void save(clr::Context& context) const { context.write(output, dot_); }

private:
    void enqueue(clr::Context& context) {
        reducer_.enqueue(context, device_a_, device_b_, device_dot_);
    }

    void check_on_whole_numbers(clr::Context& context) {
        const clr::ExactTerms<T> exact{context.random_stream(), a_.size()};
        clr::generate(context, device_a_, [&](std::uint64_t i) { return exact.left(i); });
        clr::generate(context, device_b_, [&](std::uint64_t i) { return exact.right(i); });
        context.fill(device_dot_, clr::poison_byte);
        enqueue(context);
        std::int64_t right = 0;
        for (std::uint64_t i = 0; i < a_.size(); ++i) right += exact.left(i) * exact.right(i);
        const T actual = context.download(device_dot_).front();
        if (actual != static_cast<T>(right)) {
            throw clr::Wrong{"in the exact pass, dot is ", actual, clr::poison_note(actual),
                             ", not ", right};
        }
    }

    Reducer<T> reducer_;
    clr::HostArray<T> a_;
    clr::HostArray<T> b_;
    clr::HostArray<T> dot_;
    clr::Buffer<T> device_a_;
    clr::Buffer<T> device_b_;
    clr::Buffer<T> device_dot_;
    volatile T host_dot_ = 0;  // Or the compiler would drop the loop.
};

struct Dot : clr::ByElementType<TypedDot, float, double> {
    static constexpr auto info = clr::describe(
        {.name = "dot_prod", .summary = "Computes a dot product", .default_sizes = "2^24"}, type,
        input_a, input_b, output, variant, global_work_size, clr::work_group_size,
        clr::host_memory);

    static void plan(clr::Plan& plan) {
        const std::uint64_t each = clr::element_bytes(plan[type]);
        if (plan.has(input_a) != plan.has(input_b)) {
            throw clr::Error{"input_a and input_b go together, but only ",
                             plan.path(plan.has(input_a) ? input_a : input_b), " is given"};
        }
        if (plan.has(input_a)) {
            plan.set_size(file_elements(plan, type, input_a));
            if (file_elements(plan, type, input_b) != plan.size()) {
                throw clr::Error{"the inputs differ in length: ",
                                 plan.path(input_a),
                                 " has ",
                                 plan.size(),
                                 " elements, and ",
                                 plan.path(input_b),
                                 " has ",
                                 file_elements(plan, type, input_b)};
            }
        }
        const std::int64_t group = plan[clr::work_group_size];
        if (group != 0 && plan[global_work_size] % group != 0) {
            throw clr::Error{"global_work_size ", plan[global_work_size],
                             " is not a multiple of work_group_size ", group,
                             "; leave one out, and it is chosen to fit"};
        }
        plan.mirrored_buffer(plan.size(), each);
        plan.mirrored_buffer(plan.size(), each);
    }

    explicit Dot(clr::Context& context)
        : ByElementType{shipped::with_64_bit_integers(context), type} {}
};

}  // namespace
}  // namespace dot_prod

CLRUNNER_PLUGIN(dot_prod::Dot)
