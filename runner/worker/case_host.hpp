// The runner's side of the plugin interface, for one case.
#pragma once

#include "loader/library.hpp"
#include "model/error.hpp"
#include "model/record.hpp"
#include "opencl/session.hpp"
#include "system/activity.hpp"
#include "worker/memory_budget.hpp"
#include "worker/phase_recorder.hpp"

#include <map>
#include <optional>
#include <set>

namespace runner {

/// What a plugin may use once its case has a device.
struct Bench {
    const Task* task;
    Session* session;
    Timeline* timeline;
    PhaseRecorder* recorder;
    std::uint64_t host_available;
    bool kernels_muted = false;
    bool may_save = false;
};

class CaseHost {
public:
    /// What the plugin reports goes into `outcome` as it comes, so a failure keeps it.
    CaseHost(const LoadedPlugin& plugin, std::uint64_t size, std::uint64_t seed,
             const Values& asked, Outcome& outcome);
    CaseHost(const CaseHost&) = delete;
    CaseHost& operator=(const CaseHost&) = delete;
    ~CaseHost() = default;

    /// Asks the plugin for the case's size and memory.
    MemoryNeed plan();
    void attach(Bench& bench, const MemoryNeed& already_taken);

    /// Calls one of the plugin's functions, and throws the failure that it or the runner reported.
    template <class... Arguments>
    void call(const char* name, clrunner_status (*function)(const clrunner_host*, Arguments...),
              std::type_identity_t<Arguments>... arguments) {
        const Activity activity{name};
        if (function != nullptr) settle(function(&table_, arguments...));
    }

    [[nodiscard]] std::uint64_t size() const { return table_.size; }

private:
    template <auto Method, class... Arguments>
    static clrunner_status entry(const clrunner_host* table, Arguments... arguments) noexcept;
    clrunner_status note_failure(const CaseFailure& failure);
    void settle(clrunner_status status);
    Bench& bench();
    template <class T>
    const T& value(const char* name) const;
    void count_program(const Program& program, const std::string& defines);

    static void fail(clrunner_status status, const char* reason);
    static void fail_opencl(const char* call, std::int64_t code);
    void get_integer(const char* name, std::int64_t* result);
    void get_real(const char* name, double* result);
    void get_text(const char* name, const char** result);
    template <class T>
    void chose(const char* name, T chosen);
    void set_size(std::uint64_t size);
    void reserve(std::uint64_t device_bytes, std::uint64_t host_bytes);
    void kernel(const char* file, const char* name, const char* defines, std::uint64_t flags,
                cl_kernel* result);
    void begin_phase(const clrunner_phase* phase);
    void end_phase();
    void launch(cl_kernel kernel, std::uint64_t dimensions, const std::uint64_t* global,
                const std::uint64_t* local);
    void before_command(std::uint32_t* count, const cl_event** events);
    void after_command(cl_event event);
    void wait();
    void output(const char* name, const char* text);
    void write_file(const char* parameter, const void* data, std::uint64_t bytes);

    const Plugin* plugin_;
    Values values_;
    Outcome* outcome_;
    clrunner_host table_;
    clrunner_status (*plan_)(const clrunner_host*);
    Bench* bench_ = nullptr;
    MemoryNeed need_;
    std::optional<CaseFailure> failure_;
    std::vector<cl::Kernel> kernels_;
    std::set<std::string> counted_programs_;
};

}  // namespace runner
