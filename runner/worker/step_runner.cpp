#include "worker/step_runner.hpp"

#include "opencl/errors.hpp"
#include "text/text.hpp"
#include "text/units.hpp"
#include "worker/signatures.hpp"

#include <algorithm>
#include <cmath>

namespace runner {

StepRunner::StepRunner(Bench& bench, Layout& layout, DeviceArrays& arrays, bool under_test)
    : bench_{&bench}, layout_{&layout}, arrays_{&arrays}, under_test_{under_test} {
    prepare(under_test ? layout.steps : layout.reference);
}

void StepRunner::prepare(std::vector<ReadyStep>& steps) {
    for (ReadyStep& step : steps) {
        if (step.spec->kind == StepKind::launch) bind(step);
        prepare(step.body);
        if (!step.contents) continue;
        const Array& staged = staged_[&step] = arrays_->host_array(step.buffers[0], false);
        if (step.contents->is_fixed())
            step.contents->make(staged, 0, bench_->task().settings.count("seed"), {});
    }
}

ProgramRequest program_of(const StepSpec& launch, const Layout& layout, const Settings* settings) {
    const Description& description = layout.description;
    ProgramRequest request{.prelude = layout.prelude, .compiles = true};
    if (settings != nullptr) request = with_settings(request, *settings);
    LaunchProgram program = launch_program(
        launch, description, {request.replacement, request.options, request.include_root});
    request.replacement = std::move(program.file);
    request.options = std::move(program.options);
    request.include_root = program.include_root;
    request.code = std::move(program.code);
    if (!request.code.empty()) request.code_line = description.code_line;
    request.link = launch.link;
    request.link_root = description.folder;
    // The job's `build` is about the job's own kernel, and a module has no other way.
    const bool has_own_source = settings == nullptr || !launch.source.empty();
    if (has_own_source && request.build == Build::source && is_module_path(request.replacement))
        request.build = Build::spirv;
    return request;
}

void StepRunner::bind(ReadyStep& launch) {
    const StepSpec& spec = *launch.spec;
    const auto [entry, fresh] = programs_.try_emplace({spec.source, spec.build_options, spec.link});
    Built& built = entry->second;
    if (fresh) {
        const ProgramRequest request =
            program_of(spec, *layout_, under_test_ ? &bench_->task().settings : nullptr);
        built.program = bench_->program(request, under_test_);
        built.signatures = read_signatures(bench_->session(), request, built.program);
    }
    const auto signature = std::ranges::find(built.signatures, spec.name.text, &Signature::kernel);
    if (signature == built.signatures.end()) {
        std::vector<std::string> names;
        std::ranges::transform(built.signatures, std::back_inserter(names), &Signature::kernel);
        spec.name.refuse("{} lacks the kernel '{}'; it has {}", built.program.file, spec.name.text,
                         names.empty() ? "none" : joined(names));
    }
    if (signature->parameters.size() != launch.arguments.size()) {
        spec.name.refuse("{} takes {}, and the step passes {}", signature_text(*signature),
                         counted(signature->parameters.size(), "argument"),
                         launch.arguments.size());
    }
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
        launch.arguments[i].fit(signature->parameters[i],
                                fmt::format("argument {} of {}", i + 1, spec.name.text));
    }
    const std::string identity = fmt::format("{} {}", built.program.content_hash, spec.name.text);
    kernels_.insert(identity);
    bound_[&launch] = {bench_->kernel(built.program, spec.name.text), identity,
                       signature->required_group};
}

void StepRunner::run() {
    count_ = {};
    variables_.clear();
    run(under_test_ ? layout_->steps : layout_->reference);
}

std::string StepRunner::run_and_trace() {
    trace_.emplace();
    run();
    return std::exchange(trace_, std::nullopt).value_or(Digest{}).hex();
}

void StepRunner::trace(std::span<const std::byte> bytes) {
    if (trace_) trace_->add({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void StepRunner::run(std::vector<ReadyStep>& steps) {
    for (ReadyStep& step : steps) {
        const StepKind kind = step.spec->kind;
        if (kind != StepKind::loop && kind != StepKind::swap) count_.add({1, 0}, 1, *step.spec);
        const auto bytes = [&] { return layout_->scope.buffers[step.buffers[0]].bytes(); };
        const auto buffer = [&](std::size_t operand) {
            return arrays_->handle(step.buffers[operand]);
        };
        const auto offset = [&](std::size_t operand) {
            return arrays_->offset(step.buffers[operand]);
        };
        if (kind != StepKind::loop) trace_value(kind);
        for (const std::size_t name : step.buffers) trace_value(name);
        switch (kind) {
            case StepKind::launch: launch(step); break;
            case StepKind::loop: loop(step); break;
            case StepKind::swap: arrays_->swap(step.buffers[0], step.buffers[1]); break;
            case StepKind::copy:
                enqueue_copy(bench_->timeline(), buffer(0), buffer(1), offset(1), bytes(),
                             offset(0));
                break;
            case StepKind::write: write(step); break;
            case StepKind::fill: {
                const std::span value = step.arguments.front().bytes(now());
                trace(value);
                bench_->buffers().fill(buffer(0), bytes(), value, offset(0));
            }
        }
        arrays_->forget_reads();
    }
}

void StepRunner::loop(ReadyStep& step) {
    const std::uint64_t passes = step.count.value().count("count", 0, now());
    variables_.push_back(0);
    for (std::uint64_t pass = 0; pass < passes; ++pass) {
        count_.add({0, 1}, 1, *step.spec);
        variables_.back() = static_cast<double>(pass);
        run(step.body);
        if (!step.until) continue;
        if ((*step.until)(now()).value != 0) break;
        if (pass + 1 == passes)
            bench_->warn(fmt::format("a loop used all its passes, and '{}' never held",
                                     step.spec->until.text));
    }
    variables_.pop_back();
}

void StepRunner::launch(ReadyStep& step) {
    const Bound& bound = bound_.at(&step);
    const Extents extents = step.extents(now(), bound.required_group);
    if (extents.empty()) return;
    trace(std::as_bytes(std::span{bound.identity}));
    trace_value(extents);
    for (cl_uint i = 0; i < step.arguments.size(); ++i)
        set_argument(step, bound.kernel, i, step.arguments[i]);
    try {
        bench_->launch(bound.kernel, {std::span{extents.global}.first(extents.dimensions),
                                      extents.local[0] == 0 ? nullptr : extents.local.data(),
                                      step.offset.empty() ? nullptr : extents.offset.data()});
    } catch (const cl::Error&) {
        step.spec->name.refuse("launching {}: {}", step.spec->name.text, current_failure().reason);
    }
}

void StepRunner::set_argument(const ReadyStep& step, cl_kernel kernel, cl_uint index,
                              Argument& argument) {
    cl_mem buffer = nullptr;
    std::size_t size = sizeof(cl_mem);
    const void* value = static_cast<const void*>(&buffer);
    if (argument.kind() == Argument::Kind::buffer) {
        buffer = arrays_->argument(argument.buffer());
        bench_->note_argument(kernel, index, buffer);
    } else if (argument.kind() == Argument::Kind::local) {
        size = argument.local_bytes(now());
        value = nullptr;
    } else if (argument.kind() != Argument::Kind::null) {
        const std::span bytes = argument.bytes(now());
        size = bytes.size();
        value = bytes.data();
    }
    trace_value(size);
    if (argument.kind() == Argument::Kind::buffer) {
        trace_value(arrays_->origin(argument.buffer()));
    } else if (value != nullptr) {
        trace({static_cast<const std::byte*>(value), size});
    }
    if (const cl_int code = clSetKernelArg(kernel, index, size, value); code != CL_SUCCESS) {
        step.spec->arguments[index].at.refuse("argument {} of {}, of {}: {}", index + 1,
                                              step.spec->name.text, counted(size, "byte"),
                                              opencl_failure("clSetKernelArg", code).reason);
    }
}

void StepRunner::write(ReadyStep& step) {
    const Array& staged = staged_.at(&step);
    Timeline& timeline = bench_->timeline();
    if (Contents& contents = step.contents.value(); !contents.is_fixed()) {
        HostReader current;
        current.arrays.resize(layout_->buffers.size());
        std::vector<std::vector<std::byte>> copies;
        for (const std::size_t name : contents.buffers_read()) {
            const BufferShape& shape = layout_->scope.buffers[name];
            current.arrays[name] = shape.over(copies.emplace_back(shape.bytes()).data());
            enqueue_read(timeline, arrays_->handle(name), shape.offset, copies.back());
        }
        // Also for this step's last write, which may still be reading the array.
        timeline.wait();
        contents.make(staged, 0, bench_->task().settings.count("seed"), {variables_, &current});
    }
    trace(bytes_of(staged));
    enqueue_write(timeline, arrays_->handle(step.buffers[0]), arrays_->offset(step.buffers[0]),
                  bytes_of(staged), arrays_->host_memory());
}

}  // namespace runner
