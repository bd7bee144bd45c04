// A workload that is written in YAML.
#pragma once

#include "worker/step_runner.hpp"
#include "worker/workload.hpp"

namespace runner {

class DescribedWorkload : public Workload {
public:
    /// `kept` is the worker's, and holds what the last trial made.
    DescribedWorkload(const Task& task, Outcome& outcome, std::shared_ptr<TrialMemory>& kept);
    DescribedWorkload(const DescribedWorkload&) = delete;
    DescribedWorkload& operator=(const DescribedWorkload&) = delete;
    ~DescribedWorkload() override;

    MemoryNeed plan() override;
    [[nodiscard]] std::uint64_t size() const override { return layout_.scope.size; }
    void set_up(Bench& bench) override;
    void poison() override {}
    void run() override;
    void verify() override;
    void save() override;

private:
    /// A buffer that is expected or saved.
    struct Result {
        std::size_t name;
        Array array;
        cl_mem reference = nullptr;
    };

    void check_settings_act();
    void take_trial_memory();
    void run_reference();
    void judge_reference();
    void tell_expected(const Result& result);
    /// Fills `piece` with what is expected from element `first` on.
    void make_expected(const Result& result, const Array& piece, std::uint64_t first);
    void download();
    /// `initial`, if not null, is held against the same expectation.
    Differences compare(const Result& result, std::byte poison, Differences* initial);

    Description description_;
    Layout layout_;
    Outcome* outcome_;
    bool checks_;
    std::shared_ptr<TrialMemory>* kept_;
    std::shared_ptr<TrialMemory> memory_;  ///< Null unless this is a trial.
    std::set<std::string> reference_kernels_;
    std::string reference_trace_;
    Bench* bench_ = nullptr;
    std::unique_ptr<DeviceArrays> arrays_;
    std::optional<Layout> reference_layout_;
    std::unique_ptr<DeviceArrays> reference_arrays_;
    std::unique_ptr<StepRunner> steps_;
    std::vector<Result> results_;
    std::array<Phase, 3> phases_;  ///< Upload, kernel and download.
};

}  // namespace runner
