#include "worker/described_workload.hpp"

#include "system/activity.hpp"
#include "text/text.hpp"

#include <algorithm>
#include "opencl/watcher.hpp"

namespace runner {
namespace {

/// The first is a NaN, or -1, which a workload may well expect. This is a large number in any type.
constexpr std::byte second_poison{0x6b};

/// What is expected is made, or read, piece by piece.
constexpr std::uint64_t piece_bytes = 8U << 20U;

}  // namespace

DescribedWorkload::DescribedWorkload(const Task& task, Outcome& outcome,
                                     std::shared_ptr<TrialMemory>& kept)
    : description_{task.description.value()},
      layout_{description_, task.size, task.params},
      outcome_{&outcome},
      checks_{task.settings.choice<Verify>("verify") != Verify::none},
      kept_{&kept} {}

DescribedWorkload::~DescribedWorkload() {
    if (bench_ != nullptr) bench_->timeline().abandon();
}

MemoryNeed DescribedWorkload::plan() {
    MemoryNeed need;
    for (std::size_t i = 0; i < layout_.buffers.size(); ++i) {
        const BufferSpec& spec = description_.buffers[i];
        const std::uint64_t bytes = layout_.scope.buffers[i].own_bytes();
        need.add(bytes, spec.has_init() ? bytes : 0);
        need.add(spec.expects_reference() && checks_ ? bytes : 0, spec.is_result() ? bytes : 0);
    }
    return need;
}

void DescribedWorkload::check_settings_act() {
    const ProgramRequest asked = bench_->under_test({});
    bool takes_kernel = false;
    bool takes_options = false;
    for_each_step(description_.steps, [&](const StepSpec& step) {
        if (step.kind != StepKind::launch) return;
        takes_kernel = takes_kernel || step.source.empty();
        takes_options = takes_options || !step.build_options;
    });
    if (!asked.replacement.empty() && !takes_kernel) {
        throw CaseFailure{Status::error,
                          "no launch is of the workload's source, so 'kernel' replaces nothing"};
    }
    if (!asked.options.empty() && !takes_options) {
        throw CaseFailure{Status::error, "no launch takes the job's build_options"};
    }
    if (is_module_path(asked.replacement) && !description_.defines.empty()) {
        outcome_->warn("the workload's defines cannot act on a compiled module");
    }
}

void DescribedWorkload::set_up(Bench& bench) {
    bench_ = &bench;
    check_settings_act();
    take_trial_memory();
    {
        const Activity activity{"making the buffers' contents"};
        arrays_ = std::make_unique<DeviceArrays>(bench, layout_, memory_.get());
    }
    if (layout_.buffers.empty()) outcome_->guarded = true;
    steps_ = std::make_unique<StepRunner>(bench, layout_, *arrays_, true);
    auto& [upload, kernel, download] = phases_;
    upload.name = "upload";
    kernel.name = "kernel";
    download.name = "download";
    upload.clock = download.clock = bench.transfer_clock(arrays_->host_memory());
    kernel.bytes = layout_.work_bytes;
    kernel.items = layout_.work_items;
    if (kernel.items > 0) kernel.unit = description_.unit;
    for (std::size_t i = 0; i < layout_.buffers.size(); ++i) {
        const BufferShape& shape = layout_.scope.buffers[i];
        if (shape.has_init) upload.bytes += shape.bytes();
        if (!description_.buffers[i].is_result()) continue;
        download.bytes += shape.bytes();
        results_.push_back({i, arrays_->result_array(i)});
    }
    outcome_->verified = checks_;
    const bool has_reference = checks_ && !layout_.reference.empty();
    if (memory_ && memory_->is_complete) {
        reference_kernels_ = memory_->reference_kernels;
        reference_trace_ = memory_->reference_trace;
    } else if (has_reference) {
        run_reference();
    }
    if (memory_ && !memory_->is_complete) {
        for (const Result& result : results_) {
            if (!description_.buffers[result.name].has_expect()) continue;
            bench.reserve(0, result.array.bytes());
            Array whole = result.array;
            whole.data = memory_->arrays.create(HostMemory::pageable, whole.bytes(), false).data();
            make_expected(result, memory_->expected[result.name] = whole, 0);
        }
        memory_->reference_kernels = reference_kernels_;
        memory_->reference_trace = reference_trace_;
        arrays_->keep_on_device();
        memory_->is_complete = true;
    }
    if (has_reference) judge_reference();
}

void DescribedWorkload::take_trial_memory() {
    const Task& task = bench_->task();
    if (!task.is_trial) return kept_->reset();
    std::string key = fmt::format("{} {} {} {}", description_.digest, description_.folder,
                                  task.size, task.settings.count("seed"));
    Values untuned = task.reference_params;
    untuned.insert(task.params.begin(), task.params.end());
    for (const auto& [name, value] : untuned) key += fmt::format(" {}={}", name, to_text(value));
    for (const std::string& name : names_used(description_).in_contents) {
        if (task.params.contains(name))
            key += fmt::format(" {}={}", name, to_text(task.params.at(name)));
    }
    for (std::size_t i = 0; i < layout_.buffers.size(); ++i) {
        const BufferShape& shape = layout_.scope.buffers[i];
        if (shape.has_init || description_.buffers[i].is_result())
            key += fmt::format(" {} {}", shape.type.name(), shape.count);
    }
    if (!*kept_ || (*kept_)->key != key) {
        kept_->reset();
        *kept_ = std::make_shared<TrialMemory>(bench_->session(), key);
    }
    memory_ = *kept_;
}

void DescribedWorkload::run_reference() {
    Values params = bench_->task().reference_params;
    params.insert(layout_.scope.params.begin(), layout_.scope.params.end());
    // A tuned param's default may give the buffers other sizes.
    const bool apart = params != layout_.scope.params;
    Layout& layout = apart ? reference_layout_.emplace(description_, size(), params) : layout_;
    if (apart) reference_arrays_ = std::make_unique<DeviceArrays>(*bench_, layout, nullptr);
    DeviceArrays& arrays = apart ? *reference_arrays_ : *arrays_;
    StepRunner reference{*bench_, layout, arrays, false};
    bench_->reset(true);
    arrays.upload();
    reference_trace_ = reference.run_and_trace();
    reference_kernels_ = reference.kernels();
    for (Result& result : results_) {
        if (!description_.buffers[result.name].expects_reference()) continue;
        const BufferShape& shape = layout.scope.buffers[result.name];
        if (shape.bytes() != result.array.bytes()) {
            throw CaseFailure{
                Status::error,
                "the size of {} depends on a tuned param, so the reference's is another",
                shape.name};
        }
        result.reference =
            bench_->buffer(shape.name + " of the reference", Role::state, shape.bytes(), nullptr);
        enqueue_copy(bench_->timeline(), arrays.handle(result.name), result.reference, 0,
                     shape.bytes());
    }
    try {
        bench_->buffers().check_guards();
    } catch (const CaseFailure& failure) {
        throw CaseFailure{Status::error, "in the reference: {}", failure.what()};
    }
}

void DescribedWorkload::judge_reference() {
    if (steps_->kernels() != reference_kernels_) return;
    bench_->reset(true);
    arrays_->upload();
    if (steps_->run_and_trace() != reference_trace_) return;
    outcome_->warn(
        "the reference is the very same launches of the same program, and proves nothing");
    outcome_->verified = std::ranges::any_of(
        layout_.buffers, [](const ReadyBuffer& buffer) { return buffer.expect.has_value(); });
}

void DescribedWorkload::make_expected(const Result& result, const Array& piece,
                                      std::uint64_t first) {
    if (std::optional<Contents>& expect = layout_.buffers[result.name].expect) {
        return expect->make(piece, first, bench_->task().settings.count("seed"),
                            {{}, &arrays_->initial()});
    }
    enqueue_read(bench_->timeline(), result.reference, first * piece.type.bytes(), bytes_of(piece));
    bench_->timeline().wait();
}

void DescribedWorkload::download() {
    for (const Result& result : results_) {
        enqueue_read(bench_->timeline(), arrays_->handle(result.name), 0, bytes_of(result.array),
                     arrays_->host_memory());
    }
}

void DescribedWorkload::run() {
    const auto timed = [this](const Phase& phase, bool wanted, const auto& commands) {
        if (wanted) bench_->phases().begin_phase(phase);
        commands();
        if (wanted) bench_->phases().end_phase();
    };
    timed(phases_[0], phases_[0].bytes > 0, [this] { arrays_->upload(); });
    timed(phases_[1], true, [this] {
        Timeline& timeline = bench_->timeline();
        const std::uint64_t before = timeline.last_command();
        bench_->buffers().note_launch();
        steps_->run();
        if (timeline.last_command() != before) return;
        outcome_->warn("its steps enqueue no command, so there is nothing to time");
        timeline.mark();
    });
    timed(phases_[2], phases_[2].bytes > 0, [this] { download(); });
}

void DescribedWorkload::tell_expected(const Result& result) {
    std::vector<std::byte> contents(result.array.bytes());
    const BufferShape& shape = layout_.scope.buffers[result.name];
    make_expected(result, shape.over(contents.data()), 0);
    const auto [ulps, relative, absolute] = layout_.buffers[result.name].tolerance;
    tell_watcher({arrays_->handle(result.name), 0, contents.size(), contents.data(),
                  shape.name.c_str(), shape.type.name().c_str(), ulps, relative, absolute});
}

Differences DescribedWorkload::compare(const Result& result, std::byte poison,
                                       Differences* initial) {
    const ReadyBuffer& buffer = layout_.buffers[result.name];
    const bool poisoned = !layout_.scope.buffers[arrays_->origin(result.name)].has_init;
    Differences differences{buffer.tolerance, poisoned ? std::optional{poison} : std::nullopt};
    const ElementType type = result.array.type;
    if (is_watched()) tell_expected(result);
    const std::uint64_t at_a_time = std::min(result.array.count, piece_bytes / type.bytes());
    std::vector<std::byte> room(memory_ ? 0 : at_a_time * type.bytes());
    for (std::uint64_t first = 0; first < result.array.count; first += at_a_time) {
        Array expected{type, std::min(at_a_time, result.array.count - first), room.data()};
        if (memory_) {
            expected.data = memory_->expected.at(result.name).data + first * type.bytes();
        } else {
            make_expected(result, expected, first);
        }
        const auto piece_of = [&](const Array& whole) {
            return Array{type, expected.count, whole.data + first * type.bytes()};
        };
        differences.add(piece_of(result.array), expected, first * type.lanes);
        if (initial != nullptr && !initial->any()) {
            initial->add(piece_of(arrays_->initial().arrays[result.name]), expected,
                         first * type.lanes);
        }
    }
    return differences;
}

void DescribedWorkload::verify() {
    if (!checks_) return;
    const Activity activity{"checking the results"};
    std::vector<std::pair<const Result*, Differences>> found;
    bool met_at_first = true;
    for (const Result& result : results_) {
        const BufferSpec& spec = description_.buffers[result.name];
        if (!spec.has_expect()) continue;
        met_at_first = met_at_first && spec.has_init();
        Differences initial{layout_.buffers[result.name].tolerance, std::nullopt};
        found.emplace_back(&result,
                           compare(result, poison_byte, met_at_first ? &initial : nullptr));
        met_at_first = met_at_first && !initial.any();
    }
    if (met_at_first) {
        outcome_->warn(
            "the initial contents already meet every expectation, so a kernel that does nothing "
            "would pass");
    }
    if (std::ranges::any_of(found, [](const auto& entry) { return entry.second.saw_poison(); })) {
        bench_->buffers().check_guards();
        arrays_->poison(second_poison);
        run();
        for (auto& [result, differences] : found)
            differences.learn_from(compare(*result, second_poison, nullptr));
    }
    std::vector<std::string> wrong;
    std::vector<std::string> faults;
    for (const auto& [result, differences] : found) {
        if (!differences.any()) continue;
        wrong.push_back(layout_.scope.buffers[result->name].name);
        faults.push_back(differences.text(
            wrong.back(), !std::ranges::all_of(layout_.scope.buffers, &BufferShape::has_init)));
    }
    if (!wrong.empty())
        throw CaseFailure{FailureKind::wrong_result, wrong.front(), joined(faults, "\n")};
}

void DescribedWorkload::save() {
    constexpr std::uint64_t most_shown = 4;
    for (const auto& [name, array, reference] : results_) {
        const BufferSpec& spec = description_.buffers[name];
        // What only equals itself is not verified, and the job has not asked for such a result.
        if (!spec.save.empty() && (outcome_->verified || !checks_))
            save_array(OutputFile{spec.save}, array);
        if (!spec.save.empty() && !outcome_->verified && checks_)
            outcome_->warn(spec.save + " is not written");
        if (array.components() > most_shown) continue;
        std::vector<std::string> values;
        values.reserve(array.components());
        for (std::uint64_t i = 0; i < array.components(); ++i)
            values.push_back(array.type.text(array.at(i)));
        outcome_->outputs[spec.name.text] = joined(values, ",");
    }
}

}  // namespace runner
