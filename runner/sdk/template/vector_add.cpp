#include <clrunner/plugin.hpp>

namespace clr = clrunner;

class Workload {
public:
    static constexpr auto info = clr::describe(
        {.name = "vector_add", .summary = "Adds two float vectors", .default_sizes = "2^20"},
        clr::work_group_size);

    explicit Workload(clr::Context& context)
        : a_{context.random<float>(context.size())},
          b_{context.random<float>(context.size())},
          device_a_{context.upload(a_)},
          device_b_{context.upload(b_)},
          device_sum_{context.allocate<float>(context.size())},
          add_{context.kernel("vector_add.cl", "add_vectors")},
          group_{context.work_group_size({add_}, 256)} {
        add_.bind(device_a_, device_b_, device_sum_, context.size());
    }

    void run(clr::Context& context) {
        context.phase("kernel", {.bytes = 3 * a_.size_bytes(), .items = a_.size(), .unit = "FLOP"},
                      [&] { context.launch(add_, {a_.size()}, {group_}); });
    }

    void verify(clr::Context& context) const {
        const auto sum = context.download(device_sum_);
        clr::expect_near("sum", sum, [&](std::uint64_t i) { return a_[i] + b_[i]; }, 1e-6);
        context.output("last", sum.back());
    }

private:
    clr::HostArray<float> a_, b_;
    clr::Buffer<float> device_a_, device_b_, device_sum_;
    clr::Kernel add_;
    std::uint64_t group_;
};

CLRUNNER_PLUGIN(Workload)
