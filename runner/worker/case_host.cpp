#include "worker/case_host.hpp"

#include "opencl/errors.hpp"
#include "opencl/limits.hpp"
#include "system/digest.hpp"

namespace runner {
namespace {

const char* required(const char* text) {
    if (text == nullptr) throw CaseFailure{Status::error, "the plugin passed a NULL string"};
    return text;
}

Status status_from(clrunner_status status) {
    if (status == CLRUNNER_WRONG) return Status::wrong;
    return status == CLRUNNER_SKIPPED ? Status::skipped : Status::error;
}

}  // namespace

template <auto Method, class... Arguments>
clrunner_status CaseHost::entry(const clrunner_host* table, Arguments... arguments) noexcept {
    auto& host = *static_cast<CaseHost*>(table->runner);
    try {
        if constexpr (std::is_member_function_pointer_v<decltype(Method)>) {
            (host.*Method)(arguments...);
        } else {
            Method(arguments...);
        }
        return CLRUNNER_OK;
    } catch (const CaseFailure& failure) {
        return host.note_failure(failure);
    } catch (...) {
        return host.note_failure({Status::error, "{}", current_error_text()});
    }
}

CaseHost::CaseHost(const LoadedPlugin& plugin, std::uint64_t size, std::uint64_t seed,
                   const Values& asked, Outcome& outcome)
    : plugin_{&plugin.description},
      values_{plugin_->with_defaults(asked)},
      outcome_{&outcome},
      table_{.struct_size = sizeof(clrunner_host),
             .runner = this,
             .size = size,
             .seed = seed,
             .flags = 0,
             .device = nullptr,
             .context = nullptr,
             .queue = nullptr,
             .fail = entry<&CaseHost::fail>,
             .fail_opencl = entry<&CaseHost::fail_opencl>,
             .get_integer = entry<&CaseHost::get_integer>,
             .get_real = entry<&CaseHost::get_real>,
             .get_text = entry<&CaseHost::get_text>,
             .chose_integer = entry<&CaseHost::chose<std::int64_t>>,
             .chose_text = entry<&CaseHost::chose<const char*>>,
             .set_size = entry<&CaseHost::set_size>,
             .reserve = entry<&CaseHost::reserve>,
             .kernel = entry<&CaseHost::kernel>,
             .begin_phase = entry<&CaseHost::begin_phase>,
             .end_phase = entry<&CaseHost::end_phase>,
             .launch = entry<&CaseHost::launch>,
             .before_command = entry<&CaseHost::before_command>,
             .after_command = entry<&CaseHost::after_command>,
             .wait = entry<&CaseHost::wait>,
             .output = entry<&CaseHost::output>,
             .write_file = entry<&CaseHost::write_file>},
      plan_{plugin.calls.plan} {}

MemoryNeed CaseHost::plan() {
    call("the plugin's plan()", plan_);
    return need_;
}

void CaseHost::attach(Bench& bench, const MemoryNeed& already_taken) {
    bench_ = &bench;
    need_ = already_taken;
    table_.flags = bench.task->build == Build::source ? 0 : CLRUNNER_SPIRV_BUILD;
    table_.device = bench.session->handle()();
    table_.context = bench.session->context()();
    table_.queue = bench.timeline->queue()();
}

/// The first failure is the cause, and it stands even if the plugin carries on.
clrunner_status CaseHost::note_failure(const CaseFailure& failure) {
    // The plugin is about to free memory that enqueued commands may still use.
    if (bench_ != nullptr) bench_->timeline->abandon();
    if (!failure_) failure_ = failure;
    if (failure.status() == Status::wrong) return CLRUNNER_WRONG;
    return failure.status() == Status::skipped ? CLRUNNER_SKIPPED : CLRUNNER_ERROR;
}

void CaseHost::settle(clrunner_status status) {
    if (failure_) throw CaseFailure{*failure_};
    if (status != CLRUNNER_OK) {
        throw CaseFailure{status_from(status), "the plugin returned status {} and gave no reason",
                          status};
    }
}

Bench& CaseHost::bench() {
    if (bench_ == nullptr) throw CaseFailure{Status::error, "plan() has no device to work with"};
    return *bench_;
}

template <class T>
const T& CaseHost::value(const char* name) const {
    const auto found = values_.find(required(name));
    if (found == values_.end() || !std::holds_alternative<T>(found->second)) {
        throw CaseFailure{Status::error,
                          "the plugin reads the parameter {}, but declares none of that name and "
                          "type",
                          name};
    }
    return std::get<T>(found->second);
}

void CaseHost::fail(clrunner_status status, const char* reason) {
    throw CaseFailure{status_from(status), "{}", required(reason)};
}

void CaseHost::fail_opencl(const char* call, std::int64_t code) {
    throw CaseFailure{Status::error, "{}", opencl_failure_text(required(call), code)};
}

void CaseHost::get_integer(const char* name, std::int64_t* result) {
    const Parameter* declared = plugin_->parameter(required(name));
    const bool automatic = declared != nullptr && declared->type == ParameterType::integer &&
                           std::holds_alternative<std::string>(values_.at(name));
    *result = automatic ? 0 : value<std::int64_t>(name);
}

void CaseHost::get_real(const char* name, double* result) {
    *result = value<double>(name);
}

void CaseHost::get_text(const char* name, const char** result) {
    *result = value<std::string>(name).c_str();
}

template <class T>
void CaseHost::chose(const char* name, T chosen) {
    if (!values_.contains(required(name))) {
        throw CaseFailure{Status::error, "the plugin settles {}, which it does not declare", name};
    }
    outcome_->params[name] = chosen;
}

void CaseHost::set_size(std::uint64_t size) {
    if (bench_ != nullptr) throw CaseFailure{Status::error, "only plan() may set the size"};
    table_.size = size;
}

void CaseHost::reserve(std::uint64_t device_bytes, std::uint64_t host_bytes) {
    need_.add(device_bytes, host_bytes);
    if (bench_ != nullptr) {
        skip_unless_it_fits(need_, bench_->session->device(), bench_->host_available);
    }
}

void CaseHost::kernel(const char* file, const char* name, const char* defines, std::uint64_t flags,
                      cl_kernel* result) {
    const Task& task = *bench().task;
    const bool helper = (flags & CLRUNNER_HELPER) != 0;
    const ProgramRequest request{.folder = kernel_folder(plugin_->path),
                                 .file = required(file),
                                 .defines = defines == nullptr ? "" : defines,
                                 .build = task.build,
                                 .replacement = helper ? "" : task.kernel,
                                 .options = helper ? "" : task.build_options};
    const Program program = bench_->session->builder().program(request);
    if (!helper) count_program(program, request.defines);
    *result = kernels_.emplace_back(program.kernel(required(name)))();
}

void CaseHost::count_program(const Program& program, const std::string& defines) {
    if (!counted_programs_.insert(program.digest + defines).second) return;
    Outcome& outcome = *outcome_;
    const bool first = counted_programs_.size() == 1;
    outcome.kernel_digest =
        first ? program.digest : digest_of(outcome.kernel_digest + program.digest);
    outcome.build_route = program.route;
    outcome.build_ns += program.build_ns;
    if (first || program.cache != "worker") outcome.build_cache = program.cache;
}

void CaseHost::begin_phase(const clrunner_phase* phase) {
    Phase declared;
    declared.name = required(phase->name);
    declared.clock = phase->clock == CLRUNNER_HOST_CLOCK ? "host" : "device";
    declared.bytes = phase->bytes;
    declared.items = phase->items;
    if (phase->items > 0) declared.unit = phase->unit == nullptr ? "items" : phase->unit;
    bench().recorder->begin_phase(declared);
}

void CaseHost::end_phase() {
    bench().recorder->end_phase();
}

void CaseHost::launch(cl_kernel kernel, std::uint64_t dimensions, const std::uint64_t* global,
                      const std::uint64_t* local) {
    if (dimensions < 1 || dimensions > 3) {
        throw CaseFailure{Status::error, "a launch has {} dimensions, not 1 to 3", dimensions};
    }
    if (bench().kernels_muted) return bench_->timeline->mark();
    skip_unless_launchable(cl::Kernel{kernel, true}, bench_->session->handle(),
                           {local, local == nullptr ? 0 : dimensions});
    bench_->timeline->launch(kernel, {global, dimensions}, local);
}

void CaseHost::before_command(std::uint32_t* count, const cl_event** events) {
    const auto dependencies = bench().timeline->dependencies();
    *count = static_cast<std::uint32_t>(dependencies.size());
    *events = dependencies.data();
}

void CaseHost::after_command(cl_event event) {
    if (event == nullptr) throw CaseFailure{Status::error, "a command was given no event"};
    bench().timeline->add(cl::Event{event});
}

void CaseHost::wait() {
    bench().timeline->wait();
}

void CaseHost::output(const char* name, const char* text) {
    outcome_->outputs[required(name)] = required(text);
}

void CaseHost::write_file(const char* parameter, const void* data, std::uint64_t bytes) {
    const auto& path = value<std::string>(parameter);
    if (!bench().may_save || plugin_->parameter(parameter)->type != ParameterType::output) {
        throw CaseFailure{Status::error, "only save() may write a file, and only an output file"};
    }
    if (!path.empty()) replace_file(path, {static_cast<const char*>(data), bytes});
}

}  // namespace runner
