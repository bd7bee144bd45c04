// What OpenCL's calls cost when they have next to nothing to do. They go straight to the driver,
// so that none of the runner's work is in their times.
#include <clrunner/plugin.hpp>
#include <random>

namespace {

namespace clr = clrunner;

constexpr clr::Choice call{
    "call", "start and end time one launch from its enqueueing; launches times many in a row",
    "launches|start|end|finish|buffer|map|upload|download|build"};

constexpr std::uint32_t repetitions = 100;

class Overhead {
public:
    static constexpr auto info =
        clr::describe({.name = "sheet_overhead",
                       .summary = "Measures what launches, small transfers and builds cost",
                       .size_unit = "bytes",
                       .default_sizes = "4KiB"},
                      call);

    static void plan(clr::Plan& plan) {
        plan.mirrored_buffer(plan.size(), 1);
        plan.host_array(plan.size(), 1);
    }

    explicit Overhead(clr::Context& context)
        : call_{context[call]},
          queue_{context.queue()},
          counter_{context.zeroed<std::uint32_t>(1)},
          kernel_{context.kernel("count.cl", "count")},
          buffer_{context.zeroed<std::uint8_t>(context.size())},
          sent_(context.size()),
          returned_(context.size()) {
        kernel_.bind(counter_);
        context.wait();
    }

    void run(clr::Context& context) {
        if (call_ == "launches") return time_launches(context);
        if (call_ == "start") return time_start(context);
        if (call_ == "build") return time_build(context);
        if (call_ == "end") {
            return repeat(context, [&] {
                launch(kernel_.handle());
                queue_.finish();
            });
        }
        if (call_ == "finish") return repeat(context, [&] { queue_.finish(); });
        time_transfer(context);
    }

    void verify(clr::Context& context) {
        const std::uint32_t counted = context.download(counter_).front();
        if (counted != count_)
            throw clr::Wrong{"the launches count to ", counted, ", not ", count_};
        if (call_ == "upload") context.load(buffer_, returned_);
        if (call_ == "buffer")
            queue_.enqueueReadBuffer(made_, CL_TRUE, 0, returned_.size(), returned_.data());
        clr::expect_equal("byte", returned_, [&](std::uint64_t i) { return sent_[i]; });
    }

private:
    void launch(const cl::Kernel& kernel, cl::Event* event = nullptr, std::uint32_t amount = 1) {
        queue_.enqueueNDRangeKernel(kernel, cl::NullRange, 1, 1, nullptr, event);
        count_ += amount;
    }

    void repeat(clr::Context& context, const auto& body) const {
        context.host_phase(call_.c_str(), {.items = repetitions, .unit = "calls"}, [&] {
            for (std::uint32_t i = 0; i < repetitions; ++i) body();
        });
    }

    void time_launches(clr::Context& context) {
        const clr::Work work{.items = repetitions, .unit = "launches"};
        context.host_phase("launches", work, [&] {
            for (std::uint32_t i = 0; i < repetitions; ++i) launch(kernel_.handle());
            queue_.finish();
        });
        // As a kernel phase is timed: all are enqueued before the first starts.
        context.phase("queued", work, [&] {
            for (std::uint32_t i = 0; i < repetitions; ++i) context.launch(kernel_, {1}, {1});
        });
        context.phase("alone", {.items = 1, .unit = "launches"},
                      [&] { context.launch(kernel_, {1}, {1}); });
        count_ += repetitions + 1;
    }

    void time_start(clr::Context& context) {
        std::uint64_t waited_ns = 0;
        for (std::uint32_t i = 0; i < repetitions; ++i) {
            cl::Event event;
            launch(kernel_.handle(), &event);
            queue_.finish();
            const auto queued = event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>();
            const auto started = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
            if (queued == 0 || started < queued)
                throw clr::Skip{"the driver does not say when a command was enqueued"};
            waited_ns += started - queued;
        }
        context.measured_phase("start", {.items = repetitions, .unit = "calls"}, waited_ns);
    }

    /// With its first launch, for which some drivers leave much of the work.
    void time_build(clr::Context& context) {
        const auto source =
            kernel_.handle().getInfo<CL_KERNEL_PROGRAM>().getInfo<CL_PROGRAM_SOURCE>();
        if (source.empty()) throw clr::Skip{"the kernel was not built from source"};
        const std::uint32_t amount = std::random_device{}();
        const std::string options = clr::text("-DAMOUNT=", amount, "U");
        context.host_phase("build", {.items = 1, .unit = "calls"}, [&] {
            const cl::Program program{context.opencl(), source};
            program.build(options.c_str());
            cl::Kernel kernel{program, "count"};
            kernel.setArg(0, counter_.handle());
            launch(kernel, nullptr, amount);
            queue_.finish();
        });
    }

    void time_transfer(clr::Context& context) {
        // New bytes each time, so that none can be left from the iteration before.
        context.random_stream().fill<std::uint8_t>(sent_);
        const std::size_t bytes = sent_.size();
        if (call_ == "map" || call_ == "download") context.store(sent_, buffer_);
        repeat(context, [&] {
            if (call_ == "buffer") {
                // Drivers put off allocating until the first use.
                made_ = {context.opencl(), CL_MEM_READ_WRITE, bytes};
                queue_.enqueueWriteBuffer(made_, CL_TRUE, 0, bytes, sent_.data());
            } else if (call_ == "upload") {
                queue_.enqueueWriteBuffer(buffer_.handle(), CL_TRUE, 0, bytes, sent_.data());
            } else if (call_ == "download") {
                queue_.enqueueReadBuffer(buffer_.handle(), CL_TRUE, 0, bytes, returned_.data());
            } else {
                void* mapped =
                    queue_.enqueueMapBuffer(buffer_.handle(), CL_TRUE, CL_MAP_READ, 0, bytes);
                std::copy_n(static_cast<const std::uint8_t*>(mapped), bytes, returned_.data());
                queue_.enqueueUnmapMemObject(buffer_.handle(), mapped);
            }
            // A blocking write may return before the device has the data.
            queue_.finish();
        });
    }

    std::string call_;
    cl::CommandQueue queue_;
    clr::Buffer<std::uint32_t> counter_;
    clr::Kernel kernel_;
    clr::Buffer<std::uint8_t> buffer_;
    cl::Buffer made_;
    std::vector<std::uint8_t> sent_;
    std::vector<std::uint8_t> returned_;
    std::uint32_t count_ = 0;  ///< What the counter must hold.
};

}  // namespace

CLRUNNER_PLUGIN(Overhead)
