#include "worker/measurement.hpp"

#include "opencl/errors.hpp"
#include "worker/bandwidth.hpp"
#include "worker/case_host.hpp"

namespace runner {
namespace {

// `iterations: auto`
constexpr double budget_s = 1;
constexpr std::uint64_t fewest_iterations = 5;
constexpr std::uint64_t most_iterations = 200;

/// A plugin's state between set_up() and tear_down().
class Workload {
public:
    Workload(const clrunner_plugin& calls, CaseHost& host, Bench& bench)
        : calls_{&calls}, host_{&host}, bench_{&bench} {
        host.call("the plugin's set_up()", calls.set_up, &state_);
    }
    Workload(const Workload&) = delete;
    Workload& operator=(const Workload&) = delete;
    ~Workload() {
        bench_->timeline->abandon();
        const Activity activity{"the plugin's tear_down()"};
        calls_->tear_down(state_);
    }

    void warm_up() { run(false); }

    void sample(bool verified) {
        if (verified) host_->call("the plugin's poison()", calls_->poison, state_);
        run(true);
        if (verified) host_->call("the plugin's verify()", calls_->verify, state_);
    }

    void save() {
        bench_->may_save = true;
        host_->call("the plugin's save()", calls_->save, state_);
    }

private:
    void run(bool keep_samples) {
        bench_->recorder->begin_iteration(keep_samples);
        host_->call("the plugin's run()", calls_->run, state_);
        bench_->recorder->end_iteration();
    }

    const clrunner_plugin* calls_;
    CaseHost* host_;
    Bench* bench_;
    void* state_ = nullptr;
};

/// Why the next iteration is the last, or "" if it is not.
std::string reason_to_stop(const Method& method, std::uint64_t next, double elapsed_s,
                           const PhaseRecorder& recorder) {
    if (method.iterations != 0) return next >= method.iterations ? "fixed" : "";
    if (recorder.medians_are_stable()) return "stable";
    const bool spent = elapsed_s >= budget_s || next >= most_iterations;
    return spent && next >= fewest_iterations ? "budget" : "";
}

void iterate(Workload& workload, Bench& bench, Outcome& outcome) {
    const Method& method = bench.task->method;
    for (std::uint64_t i = 0; i < method.warmup; ++i) workload.warm_up();
    bench.kernels_muted = bench.task->sabotage != Sabotage::none;
    const auto start = Clock::now();
    while (outcome.stopped.empty()) {
        outcome.stopped =
            reason_to_stop(method, ++outcome.iterations, seconds_since(start), *bench.recorder);
        workload.sample(method.verify == Verify::every || !outcome.stopped.empty());
    }
}

void measure_into(Outcome& outcome, const Task& task, Session& session) {
    const LoadedPlugin& plugin = load_plugin(task.plugin);
    CaseHost host{plugin, task.size, task.method.seed, task.params, outcome};

    const std::uint64_t eviction_bytes =
        task.cache == Cache::cold ? MemoryStream::eviction_bytes(task.device) : 0;
    const std::uint64_t host_available = available_memory_bytes();
    MemoryNeed need = host.plan();
    need.add(eviction_bytes, 0);
    skip_unless_it_fits(need, task.device, host_available);

    Timeline& timeline = session.timeline(task.queue);
    std::optional<MemoryStream> eviction;
    if (eviction_bytes > 0) eviction.emplace(session, timeline, eviction_bytes);
    // Before every phase, since an upload would warm the cache for the kernel after it.
    PhaseRecorder recorder{timeline, session.lead_in(task.lead_in), [&] {
                               if (eviction) eviction->read();
                           }};
    Bench bench{&task, &session, &timeline, &recorder, host_available};
    host.attach(bench, {.device_bytes = eviction_bytes});

    Workload workload{plugin.calls, host, bench};
    bench.kernels_muted = task.sabotage == Sabotage::always;
    iterate(workload, bench, outcome);
    if (outcome.kernel_digest.empty() &&
        (task.build != Build::source || !task.kernel.empty() || !task.build_options.empty())) {
        throw CaseFailure{Status::error,
                          "the plugin built no kernel through the runner, so build, kernel and "
                          "build_options cannot act on it"};
    }
    workload.save();
    outcome.phases = recorder.summaries();
}

}  // namespace

Outcome measure(const Task& task, const std::function<Session&()>& session) {
    Outcome outcome;
    if (task.build == Build::source) outcome.build_route = "source";
    try {
        measure_into(outcome, task, session());
        outcome.status = Status::passed;
        return outcome;
    } catch (const CaseFailure& failure) {
        outcome.status = failure.status();
        outcome.reason = failure.what();
    } catch (...) {
        outcome.reason = current_error_text();
    }
    // A compiler's log can be endless, and its first errors are the ones that matter.
    constexpr std::size_t longest_reason = 16384;
    if (outcome.reason.size() > longest_reason) {
        outcome.reason = outcome.reason.substr(0, longest_reason) + "\n[cut short]";
    }
    if (outcome.reason.empty()) outcome.reason = "the plugin gave no reason";
    outcome.outputs.clear();
    outcome.iterations = 0;
    outcome.stopped.clear();
    return outcome;
}

Planned plan_case(const std::string& plugin, std::uint64_t size, const Values& params) {
    Outcome unused;
    CaseHost host{load_plugin(plugin), size, Method{}.seed, params, unused};
    try {
        const MemoryNeed need = host.plan();
        return {host.size(), need.device_bytes, ""};
    } catch (const CaseFailure& failure) {
        // A skip is no fault of the config; the case will meet it again and record it.
        return {host.size(), 0, failure.status() == Status::skipped ? "" : failure.what()};
    }
}

}  // namespace runner
