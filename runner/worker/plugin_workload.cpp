#include "worker/plugin_workload.hpp"

namespace runner {

PluginWorkload::~PluginWorkload() {
    if (bench_ == nullptr) return;
    bench_->timeline().abandon();
    const Activity activity{"the plugin's tear_down()"};
    plugin_->calls.tear_down(state_);
}

MemoryNeed PluginWorkload::plan() {
    host_.call("the plugin's plan()", plugin_->calls.plan);

    return host_.planned();
}

void PluginWorkload::set_up(Bench& bench) {
    host_.attach(bench);
    host_.call("the plugin's set_up()", plugin_->calls.set_up, &state_);
    bench_ = &bench;
}

void PluginWorkload::save() {
    const ProgramRequest asked = bench_->under_test({});
    if (outcome_->kernel_digest.empty() &&
        (asked.build != Build::source || !asked.replacement.empty() || !asked.options.empty())) {
        throw CaseFailure{Status::error,
                          "the plugin built no kernel through the runner, so build, kernel and "
                          "build_options cannot act on it"};
    }
    host_.files().refuse_unread_arrays();
    host_.files().allow_writing();
    host_.call("the plugin's save()", plugin_->calls.save, state_);
    host_.files().refuse_unfinished_outputs();
}

}  // namespace runner
