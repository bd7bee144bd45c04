#include "worker/described_workload.hpp"

#include "described/names_used.hpp"
#include "described/png.hpp"
#include "opencl/watcher.hpp"
#include "text/text.hpp"
#include "text/units.hpp"
#include "worker/other_rounds.hpp"
#include "worker/stored_results.hpp"

#include <algorithm>

namespace runner {

DescribedWorkload::DescribedWorkload(Description description, const Task& task, Outcome& outcome,
                                     std::shared_ptr<TrialMemory>& kept)
    : description_{task.comparing.role == ComparingRole::expect
                       ? expecting_stored(std::move(description), task.comparing.path)
                       : std::move(description)},
      layout_{description_, task.size, task.params},
      outcome_{&outcome},
      checks_{task.settings.choice<Verify>("verify") != Verify::none},
      kept_{&kept} {
    for_each_ready<ReadyExpect>(layout_.steps,
                                [this](const ReadyExpect& /*step*/) { has_expect_steps_ = true; });
}

DescribedWorkload::~DescribedWorkload() {
    if (bench_ != nullptr) bench_->timeline().abandon();
}

MemoryNeed DescribedWorkload::plan() {
    return memory_need(layout_, checks_);
}

void DescribedWorkload::check_settings_act() {
    const ProgramRequest asked = bench_->under_test({});
    bool takes_kernel = false;
    bool takes_options = false;
    for_each_launch(description_.steps, [&](const step::Launch& launch) {
        takes_kernel = takes_kernel || launch.source.empty();
        takes_options = takes_options || !launch.build_options ||
                        std::ranges::any_of(launch.link, &LinkedSource::takes_job_options);
    });
    if (!asked.replacement.empty() && !takes_kernel) {
        throw CaseFailure{Status::error,
                          "no launch is of the workload's source, so 'kernel' replaces nothing"};
    }
    if (!asked.options.empty() && !takes_options) {
        throw CaseFailure{Status::error, "no launch takes the job's build_options"};
    }
    if (is_compiled_path(asked.replacement) && !description_.defines.empty()) {
        outcome_->warn("the workload's defines cannot act on a compiled module");
    }
}

void DescribedWorkload::set_up(Bench& bench) {
    bench_ = &bench;
    check_settings_act();
    BoundKernels kernels = bind_kernels(bench, layout_);
    take_trial_memory();
    open_ =
        std::make_unique<DescribedCase>(bench, layout_, std::move(kernels), memory_.get(), checks_);
    result_checks_ = std::make_unique<ResultChecks>(*open_, checks_);
    if (layout_.buffers.empty()) outcome_->guarded = true;
    auto& [upload, kernel, download, write] = phases_;
    write.name = "write";
    upload.name = "upload";
    kernel.name = "kernel";
    download.name = "download";
    upload.clock = download.clock = bench.transfer_clock(open_->arrays().host_memory());
    kernel.bytes = layout_.work_bytes;
    kernel.items = layout_.work_items;
    if (kernel.items > 0) kernel.unit = description_.unit;
    for (std::size_t i = 0; i < layout_.buffers.size(); ++i) {
        const BufferShape& shape = layout_.scope.buffers[i];
        if (shape.has_init) upload.bytes += shape.bytes();
        if (description_.buffers[i].is_result()) download.bytes += shape.bytes();
    }
    outcome_->verified = checks_;
}

void DescribedWorkload::take_trial_memory() {
    const Task& task = bench_->task();
    if (!task.is_trial) return kept_->reset();
    std::string key = fmt::format("{} {} {}", description_.origin.identity, task.size,
                                  task.settings.count("seed"));
    Values untuned = task.reference_params;
    untuned.insert(task.params.begin(), task.params.end());
    for (const auto& [name, value] : untuned) key += fmt::format(" {}={}", name, to_text(value));
    const std::set<std::string> in_contents = names_used(description_).in_contents;
    for (const std::string& name : in_contents) {
        if (task.params.contains(name))
            key += fmt::format(" {}={}", name, to_text(task.params.at(name)));
    }
    for (const auto& [name, scalar] : layout_.scope.narrowed) {
        if (in_contents.contains(name))
            key += fmt::format(" {} {}", name, ElementType{scalar}.name());
    }
    for (std::size_t i = 0; i < layout_.buffers.size(); ++i) {
        const BufferShape& shape = layout_.scope.buffers[i];
        if (shape.has_init || description_.buffers[i].is_result())
            key += fmt::format(" {} {}", shape.type_name(), shape.count);
    }
    if (!*kept_ || (*kept_)->key != key) {
        kept_->reset();
        *kept_ = std::make_shared<TrialMemory>(bench_->session(), key);
    }
    memory_ = *kept_;
}

DataKind DescribedWorkload::take_other_data(DataKind asked) {
    if (!checks_) throw CaseFailure{Status::skipped, "nothing is verified"};
    if (open_->expects_stored())
        throw CaseFailure{Status::skipped, "the expected values are the trusted device's"};
    const DataKind kind = draw_other_data(*open_, asked);
    if (const Reference* reference = open_->reference()) note_unmet_until(reference->steps());
    return kind;
}

void DescribedWorkload::take_own_data() {
    open_->draw(open_->own_draw());
    if (!checks_) return;
    if (const Reference* reference = open_->reference()) note_unmet_until(reference->steps());
    if (!layout_.reference.empty()) judge_reference();
    const auto is_met_at_first = [this](const DescribedCase::Result& result) {
        std::byte* initial = open_->arrays().initial().arrays[result.name].data;
        return initial != nullptr && open_->check_of(result.name).is_met_by(initial);
    };
    if (!has_expect_steps_ && !open_->expects_stored() &&
        std::ranges::all_of(open_->checked_results(), is_met_at_first)) {
        outcome_->warn(
            "the initial contents already meet every expectation, so a kernel that does nothing "
            "would pass");
    }
}

void DescribedWorkload::note_unmet_until(const StepRunner& steps) {
    if (steps.unmet_until() == nullptr) return;
    const std::string text = fmt::format("a loop used all its passes, and '{}' never became true",
                                         steps.unmet_until()->text);
    if (open_->drawn() != open_->own_draw()) throw CaseFailure{Status::skipped, "{}", text};
    outcome_->warn(text);
}

void DescribedWorkload::judge_reference() {
    const Task& task = bench_->task();
    StepRunner& steps = open_->steps();
    if (steps.kernels().identities() !=
        (memory_ ? memory_->reference_kernels : open_->reference()->steps().kernels().identities()))
        return;
    // In a search the reference stays as it is, so that it does check other launches of its
    // kernels.
    if (!task.reference_params.empty()) {
        bench_->buffers().reset(true);
        open_->arrays().upload();
        const std::string trace = steps.run_and_trace();
        bench_->timeline().wait();
        if (trace != (memory_ ? memory_->reference_trace : open_->reference()->trace())) return;
    }
    if (task.agreeing_trials > 0) {
        return outcome_->warn(fmt::format(
            "the winner is the reference itself; what is shown is that {} gave its results",
            counted(task.agreeing_trials, "other configuration")));
    }
    outcome_->warn(
        "the reference launches the same kernels of the same program, and proves nothing");
    outcome_->verified =
        std::ranges::any_of(expected_contents(description_), [](const ExpectedContents& expected) {
            return !std::holds_alternative<contents::Reference>(expected.contents->form);
        });
}

void DescribedWorkload::run() {
    const auto timed = [this](const Phase& phase, bool wanted, const auto& commands) {
        if (wanted) bench_->phases().begin_phase(phase);
        commands();
        if (wanted) bench_->phases().end_phase();
    };
    StepRunner::Expect expect;
    if (checks_between_steps() && !bench_->phases().is_timing()) {
        result_checks_->begin();
        expect = std::bind_front(&ResultChecks::check_step, result_checks_.get());
    }
    timed(phases_[0], phases_[0].bytes > 0, [this] { open_->arrays().upload(); });
    timed(phases_[1], true, [&] {
        Timeline& timeline = bench_->timeline();
        const std::uint64_t before = timeline.last_command();
        bench_->buffers().note_launch();
        open_->steps().run(expect);
        if (timeline.last_command() != before) return;
        outcome_->warn("its steps enqueue no command, so there is nothing to time");
        timeline.mark();
    });
    if (open_->steps().times_writes_apart()) bench_->phases().add_set_aside(phases_[3]);
    timed(phases_[2], phases_[2].bytes > 0, [this] { open_->download(); });
    note_unmet_until(open_->steps());
}

void DescribedWorkload::verify() {
    result_checks_->check_inputs();
    // An export needs what each iteration expects.
    if (open_->drawn() != open_->own_draw() || is_watched()) return result_checks_->check_results();
    const std::uint64_t hash = open_->results_hash();
    if (!right_outputs_.contains(hash)) result_checks_->check_results();
    right_outputs_.insert(hash);
}

void DescribedWorkload::save() {
    constexpr std::uint64_t most_shown = 4;
    for (const auto& [name, array] : open_->results()) {
        const BufferSpec& spec = description_.buffers[name];
        // What only equals itself is not verified, and the job has not asked for such a result.
        if (!spec.save.empty() && (outcome_->verified || !checks_))
            is_png_path(spec.save)
                ? save_png(OutputFile{spec.save}, layout_.scope.buffers[name], array.data)
                : save_array(OutputFile{spec.save}, array);
        if (!spec.save.empty() && !outcome_->verified && checks_)
            outcome_->warn(spec.save + " is not written");
        if (array.components() > most_shown || layout_.scope.buffers[name].structure) continue;
        std::vector<std::string> values;
        values.reserve(array.components());
        for (std::uint64_t i = 0; i < array.components(); ++i)
            values.push_back(array.type.text(array.at(i)));
        outcome_->outputs[spec.name.text] = joined(values, ",");
    }
}

}  // namespace runner
