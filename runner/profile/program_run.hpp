// Runs a program under the watching library, and makes an outcome of its runs.
#pragma once

#include "capture/recording.hpp"
#include "model/record.hpp"
#include "model/workload.hpp"
#include "system/process.hpp"

namespace runner {

struct ProgramRunRequest {
    ProgramCommand command;
    std::vector<std::string> libraries;  ///< The drivers that it is to see.
    bool are_asked_for = false;          ///< As for `watching_variables`.
    TextMap variables{};
    fs::path edits{};
    fs::path trace{};
    fs::path scratch{};  ///< Where it makes its temporary folder, if not in the usual place.
};

struct ProgramRun {
    int wait_status = 0;
    Profile profile;
    bool called_opencl = false;
    std::vector<UsedDevice> devices;  ///< Those that ran its commands.
    std::string backtrace;            ///< As the handler of a crash wrote it.
    std::vector<std::string> warnings;
    /// An edit did not build or replaced nothing, or the program did not end well.
    std::optional<CaseFailure> failure;
    bool has_bad_edit = false;
};

/// `run` starts the process, and returns its wait status.
ProgramRun run_profiled(const ProgramRunRequest& request,
                        const std::function<int(const ProcessSpec&)>& run);

/// Adds a sample to each of its phases and kernels.
void add_sample(const Profile& profile, Outcome& outcome);
/// Works out their medians, and has it pass.
void finish_samples(Outcome& outcome);

}  // namespace runner
