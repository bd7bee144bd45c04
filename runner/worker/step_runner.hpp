// Carries out one list of a described workload's steps on the device.
#pragma once

#include "system/digest.hpp"
#include "worker/bound_kernels.hpp"
#include "worker/device_arrays.hpp"

namespace runner {

class StepRunner {
public:
    StepRunner(Bench& bench, const Layout& layout, DeviceArrays& arrays, BoundKernels kernels);

    void run();
    /// Runs them, and returns a digest of every command with its program and arguments.
    std::string run_and_trace();
    [[nodiscard]] const BoundKernels& kernels() const { return kernels_; }

private:
    void run(std::vector<ReadyStep>& steps);
    void carry_out(ReadyLaunch& launch, const ReadyStep& step);
    void carry_out(ReadyLoop& loop, const ReadyStep& step);
    void carry_out(const ReadySwap& swap, const ReadyStep& step);
    void carry_out(const ReadyCopy& copy, const ReadyStep& step);
    void carry_out(ReadyFill& fill, const ReadyStep& step);
    void carry_out(const ReadyWrite& write, const ReadyStep& step);
    void set_argument(const ReadyLaunch& launch, cl_kernel kernel, cl_uint index,
                      Argument& argument);
    void stage(const ReadyWrite& write, const Bindings& bindings);
    [[nodiscard]] Bindings now() const { return {variables_, arrays_}; }
    void trace(std::span<const std::byte> bytes);
    void trace_value(const auto& value) { trace(std::as_bytes(std::span{&value, 1})); }

    Bench* bench_;
    const std::vector<BufferShape>* shapes_;
    DeviceArrays* arrays_;
    BoundKernels kernels_;
    std::unordered_map<const ReadyWrite*, Array> staged_;  ///< What each `write` sends.
    std::vector<Number> variables_;
    StepCount count_;
    std::optional<Digest> trace_;
};

}  // namespace runner
