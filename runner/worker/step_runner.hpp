// Carries out one list of a described workload's steps on the device.
#pragma once

#include "system/digest.hpp"
#include "worker/device_arrays.hpp"

#include <unordered_map>

namespace runner {

/// `settings` is null for a launch of the reference, on which the job's have no say.
ProgramRequest program_of(const StepSpec& launch, const Layout& layout, const Settings* settings);

class StepRunner {
public:
    /// Builds the kernels, and holds each launch against its kernel's signature. The job's
    /// `kernel`, `build` and `build_options` act only on steps that are `under_test`.
    StepRunner(Bench& bench, Layout& layout, DeviceArrays& arrays, bool under_test);

    void run();
    /// Runs them, and returns a digest of every command with its program and arguments.
    std::string run_and_trace();
    /// With their programs. Two traces can be the same only if these are.
    [[nodiscard]] const std::set<std::string>& kernels() const { return kernels_; }

private:
    struct Bound {
        cl_kernel kernel = nullptr;
        std::string identity;  ///< Of its program, with its name.
        std::vector<std::uint64_t> required_group;
    };
    struct Built {
        Program program;
        std::vector<Signature> signatures;
    };

    void prepare(std::vector<ReadyStep>& steps);
    void bind(ReadyStep& launch);

    void run(std::vector<ReadyStep>& steps);
    void loop(ReadyStep& step);
    void launch(ReadyStep& step);
    void set_argument(const ReadyStep& step, cl_kernel kernel, cl_uint index, Argument& argument);
    void write(ReadyStep& step);
    [[nodiscard]] Bindings now() const { return {variables_, arrays_}; }
    void trace(std::span<const std::byte> bytes);
    void trace_value(const auto& value) { trace(std::as_bytes(std::span{&value, 1})); }

    Bench* bench_;
    Layout* layout_;
    DeviceArrays* arrays_;
    bool under_test_;
    std::map<std::tuple<std::string, std::optional<std::string>, std::vector<LinkedSource>>, Built>
        programs_;
    std::unordered_map<const ReadyStep*, Bound> bound_;
    std::unordered_map<const ReadyStep*, Array> staged_;  ///< What each `write` sends.
    std::set<std::string> kernels_;
    std::vector<double> variables_;
    StepCount count_;
    std::optional<Digest> trace_;
};

}  // namespace runner
