// A workload that is written in YAML.
#pragma once

#include "worker/open_workload.hpp"
#include "worker/step_runner.hpp"

namespace runner {

class DescribedWorkload : public OpenWorkload {
public:
    /// `kept` is the worker's, and holds what the last trial made.
    DescribedWorkload(Description description, const Task& task, Outcome& outcome,
                      std::shared_ptr<TrialMemory>& kept);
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
    /// Those of its fields that are checked; without structs, one.
    [[nodiscard]] std::vector<Field> checked_fields(const Result& result) const;
    /// Puts what is expected of `count` elements from `first` on at `to`.
    void make_expected(const Result& result, std::byte* to, std::uint64_t count,
                       std::uint64_t first);
    void download();
    /// By checked field. `met_at_first` ends false unless the initial contents meet the
    /// expectation.
    std::vector<Differences> compare(const Result& result, std::byte poison, bool& met_at_first);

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
