#include "worker/described_workload.hpp"

#include "system/activity.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <ranges>
#include "described/names_used.hpp"
#include "opencl/watcher.hpp"

namespace runner {
namespace {

/// The first is a NaN, or -1, which a workload may well expect. This is a large number in any type.
constexpr std::byte second_poison{0x6b};

/// What is expected is made, or read, piece by piece.
constexpr std::uint64_t piece_bytes = 8U << 20U;

}  // namespace

DescribedWorkload::DescribedWorkload(Description description, const Task& task, Outcome& outcome,
                                     std::shared_ptr<TrialMemory>& kept)
    : description_{std::move(description)},
      layout_{description_, task.size, task.params},
      outcome_{&outcome},
      checks_{task.settings.choice<Verify>("verify") != Verify::none},
      kept_{&kept} {}

DescribedWorkload::~DescribedWorkload() {
    if (bench_ != nullptr) bench_->timeline().abandon();
}

MemoryNeed DescribedWorkload::plan() {
    MemoryNeed need;
    need.add(0, layout_.let_bytes);
    for (std::size_t i = 0; i < layout_.buffers.size(); ++i) {
        const BufferSpec& spec = description_.buffers[i];
        const std::uint64_t bytes = layout_.scope.buffers[i].own_bytes();
        need.add(bytes, spec.init ? bytes : 0);
        need.add(spec.expects_reference() && checks_ ? bytes : 0, spec.is_result() ? bytes : 0);
    }
    return need;
}

void DescribedWorkload::check_settings_act() {
    const ProgramRequest asked = bench_->under_test({});
    bool takes_kernel = false;
    bool takes_options = false;
    for_each_launch(description_.steps, [&](const step::Launch& launch) {
        takes_kernel = takes_kernel || launch.source.empty();
        takes_options = takes_options || !launch.build_options;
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
    BoundKernels kernels{bench, layout_, true};
    layout_.narrow(kernels.names_passed_as_floats());
    take_trial_memory();
    {
        const Activity activity{"making the buffers' contents"};
        arrays_ = std::make_unique<DeviceArrays>(bench, layout_, memory_.get());
    }
    if (layout_.buffers.empty()) outcome_->guarded = true;
    steps_ = std::make_unique<StepRunner>(bench, layout_, *arrays_, std::move(kernels));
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
            memory_->expected[result.name] = whole;
            make_expected(result, whole.data, layout_.scope.buffers[result.name].count, 0);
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

void DescribedWorkload::run_reference() {
    Values params = bench_->task().reference_params;
    params.insert(layout_.scope.params.begin(), layout_.scope.params.end());
    // A tuned param's default may give the buffers other sizes.
    const bool apart = params != layout_.scope.params;
    Layout& layout = apart ? reference_layout_.emplace(description_, size(), params) : layout_;
    if (apart) layout.narrow(layout_.scope.narrowed);
    if (apart) reference_arrays_ = std::make_unique<DeviceArrays>(*bench_, layout, nullptr);
    DeviceArrays& arrays = apart ? *reference_arrays_ : *arrays_;
    StepRunner reference{*bench_, layout, arrays, {*bench_, layout, false}};
    bench_->reset(true);
    arrays.upload();
    reference_trace_ = reference.run_and_trace();
    reference_kernels_ = reference.kernels().identities();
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
    if (steps_->kernels().identities() != reference_kernels_) return;
    bench_->reset(true);
    arrays_->upload();
    if (steps_->run_and_trace() != reference_trace_) return;
    outcome_->warn(
        "the reference is the very same launches of the same program, and proves nothing");
    outcome_->verified = std::ranges::any_of(
        layout_.buffers, [](const ReadyBuffer& buffer) { return buffer.expect.has_value(); });
}

std::vector<Field> DescribedWorkload::checked_fields(const Result& result) const {
    const std::optional<Contents>& expect = layout_.buffers[result.name].expect;
    return expect ? expect->fields() : layout_.scope.buffers[result.name].fields();
}

void DescribedWorkload::make_expected(const Result& result, std::byte* to, std::uint64_t count,
                                      std::uint64_t first) {
    if (const std::optional<Contents>& expect = layout_.buffers[result.name].expect)
        return expect->make(to, count, first, bench_->task().settings.count("seed"),
                            {{}, &arrays_->initial()});
    const std::uint64_t each = layout_.scope.buffers[result.name].element_bytes();
    enqueue_read(bench_->timeline(), result.reference, first * each, {to, count * each});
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
    make_expected(result, contents.data(), shape.count, 0);
    const auto [ulps, relative, absolute] = layout_.buffers[result.name].tolerance;
    for (const Field& field : checked_fields(result)) {
        tell_watcher({arrays_->handle(result.name), 0, contents.size(), contents.data(),
                      shape.name.c_str(), field.type.name().c_str(), ulps, relative, absolute,
                      field.name.c_str(), field.offset, field.length,
                      shape.structure ? shape.element_bytes() : 0});
    }
}

std::vector<Differences> DescribedWorkload::compare(const Result& result, std::byte poison,
                                                    bool& met_at_first) {
    const BufferShape& shape = layout_.scope.buffers[result.name];
    const Tolerance tolerance = layout_.buffers[result.name].tolerance;
    const bool poisoned = !layout_.scope.buffers[arrays_->origin(result.name)].has_init;
    const std::vector<Field> fields = checked_fields(result);
    std::vector<Differences> differences;
    differences.reserve(fields.size());
    for (const Field& field : fields)
        differences.emplace_back(tolerance, poisoned ? std::optional{poison} : std::nullopt, field);
    if (is_watched()) tell_expected(result);
    met_at_first = met_at_first && shape.has_init;
    const std::uint64_t each = shape.element_bytes();
    const std::uint64_t at_a_time = std::clamp<std::uint64_t>(piece_bytes / each, 1, shape.count);
    std::vector<std::byte> room(memory_ ? 0 : at_a_time * each);
    for (std::uint64_t first = 0; first < shape.count; first += at_a_time) {
        const std::uint64_t count = std::min(at_a_time, shape.count - first);
        std::byte* expected =
            memory_ ? memory_->expected.at(result.name).data + first * each : room.data();
        if (!memory_) make_expected(result, expected, count, first);
        for (std::size_t i = 0; i < fields.size(); ++i) {
            const Array right = shape.view(fields[i], count, expected);
            const auto piece_of = [&](const Array& whole) {
                return shape.view(fields[i], count, whole.data + first * each);
            };
            differences[i].add(piece_of(result.array), right, first * right.components_each());
            if (!met_at_first) continue;
            Differences initial{tolerance, std::nullopt};
            initial.add(piece_of(arrays_->initial().arrays[result.name]), right, 0);
            met_at_first = !initial.any();
        }
    }
    return differences;
}

void DescribedWorkload::verify() {
    if (!checks_) return;
    const Activity activity{"checking the results"};
    std::vector<std::pair<const Result*, std::vector<Differences>>> found;
    bool met_at_first = true;
    bool saw_poison = false;
    for (const Result& result : results_) {
        if (!description_.buffers[result.name].has_expect()) continue;
        found.emplace_back(&result, compare(result, poison_byte, met_at_first));
        saw_poison =
            saw_poison || std::ranges::any_of(found.back().second, &Differences::saw_poison);
    }
    if (met_at_first) {
        outcome_->warn(
            "the initial contents already meet every expectation, so a kernel that does nothing "
            "would pass");
    }
    if (saw_poison) {
        bench_->buffers().check_guards();
        arrays_->poison(second_poison);
        run();
        for (auto& [result, differences] : found) {
            const std::vector<Differences> again = compare(*result, second_poison, met_at_first);
            for (std::size_t i = 0; i < again.size(); ++i) differences[i].learn_from(again[i]);
        }
    }
    std::vector<std::string> wrong;
    std::vector<std::string> faults;
    const bool poison_about = !std::ranges::all_of(layout_.scope.buffers, &BufferShape::has_init);
    for (const auto& [result, differences] : found) {
        for (const Differences& of_field : differences | std::views::filter(&Differences::any))
            faults.push_back(of_field.text(
                wrong.emplace_back(layout_.scope.buffers[result->name].name), poison_about));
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
        if (array.components() > most_shown || layout_.scope.buffers[name].structure) continue;
        std::vector<std::string> values;
        values.reserve(array.components());
        for (std::uint64_t i = 0; i < array.components(); ++i)
            values.push_back(array.type.text(array.at(i)));
        outcome_->outputs[spec.name.text] = joined(values, ",");
    }
}

}  // namespace runner
