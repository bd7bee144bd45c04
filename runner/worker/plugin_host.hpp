// The runner's side of the plugin interface: the C table, each call of which goes to the bench.
#pragma once

#include "model/failure.hpp"
#include "system/activity.hpp"
#include "worker/bench.hpp"
#include "worker/plugin_files.hpp"

#include <clrunner/abi.h>

#include <optional>

namespace runner {

class PluginHost {
public:
    PluginHost(const Workload& plugin, const Task& task, Outcome& outcome);
    PluginHost(const PluginHost&) = delete;
    PluginHost& operator=(const PluginHost&) = delete;
    ~PluginHost() = default;

    /// What plan() has said.
    [[nodiscard]] const MemoryNeed& planned() const { return planned_; }
    [[nodiscard]] std::uint64_t size() const { return table_.size; }
    void attach(Bench& bench);
    PluginFiles& files() { return files_; }

    /// Calls one of the plugin's functions, and throws the failure that it or the runner reported.
    template <class... Arguments>
    void call(const char* name, clrunner_status (*function)(const clrunner_host*, Arguments...),
              std::type_identity_t<Arguments>... arguments) {
        const Activity activity{name};
        if (function != nullptr) settle(function(&table_, arguments...));
    }

private:
    /// A function for the table, which calls `Body{}(host, arguments...)` and lets no exception
    /// out.
    template <class Body, class... Arguments>
    static void serve(clrunner_status (*&slot)(const clrunner_host*, Arguments...), Body body);
    void serve_case();
    void serve_files();
    void serve_memory();
    void serve_kernels();
    void serve_commands();

    clrunner_status note_failure(const CaseFailure& failure);
    void settle(clrunner_status status);
    Bench& bench();
    template <class T>
    const T& value(const char* name) const;
    [[nodiscard]] std::int64_t integer(const char* name) const;
    void chose(const char* name, Value chosen);
    [[nodiscard]] ProgramRequest request(const char* file, const char* defines, bool helper);
    std::uint64_t choose_work_group(std::span<const cl_kernel> kernels, std::uint64_t wanted,
                                    std::uint64_t global);

    const Workload* plugin_;
    Values values_;
    PluginFiles files_;
    Outcome* outcome_;
    clrunner_host table_{};
    Bench* bench_ = nullptr;
    MemoryNeed planned_;
    std::optional<CaseFailure> failure_;
};

}  // namespace runner
