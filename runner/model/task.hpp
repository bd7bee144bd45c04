// What the supervisor asks of a worker, and what it gets back.
#pragma once

#include "model/record.hpp"
#include "model/signature.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace runner {

/// The first argument that makes the program a worker, and the descriptors that it then has.
inline constexpr const char* worker_argument = "--serve-as-worker";
inline constexpr int worker_channel = 3;
inline constexpr int worker_lifeline = 4;
inline constexpr int worker_activity = 5;

enum class Request : std::uint8_t {
    devices,
    describe,
    exports,
    plan,
    open,
    sample,
    close,
    peak,
    probe,
    signatures,
    build
};

constexpr auto names_of(Request /*set*/) {
    return std::array{"devices", "describe", "exports", "plan",       "open", "sample",
                      "close",   "peak",     "probe",   "signatures", "build"};
}

/// A case with all that a worker needs to open it.
struct Task {
    WorkloadKind workload;
    Device device;
    std::uint64_t size = 0;  ///< As asked for, since planning may change it.
    Values params;           ///< Only those asked for.
    Settings settings;

    std::string keep_builds;  ///< A folder, or empty.
    Values reference_params;  ///< Those that the reference sees in place of the case's.
    TextMap inputs;           ///< As in `Job`.
    bool is_trial = false;    ///< It saves nothing, and takes over what the last trial made.
    std::uint64_t agreeing_trials = 0;  ///< As in `Case`.
    Sabotage sabotage{};
    Comparing comparing{};
    /// For a program: a folder that the supervisor removes, even if it has to kill the worker.
    std::string scratch{};
};

inline Task task_for(const Case& test_case) {
    return {test_case.job->workload->kind,
            *test_case.device,
            test_case.asked_size,
            test_case.params,
            test_case.settings(),

            "",
            test_case.reference_params,
            test_case.job->inputs,
            test_case.is_trial,
            test_case.agreeing_trials,
            test_case.sabotage,
            test_case.comparing};
}

/// Iterations of an open case. Closing it takes one more. The worker decides which are verified.
struct Sampling {
    std::uint64_t handle = 0;
    std::uint64_t count = 1;
    double seconds = 0;  ///< If not 0, no iteration but the first starts after this long.
    bool timed = true;   ///< A warm-up is not.
};

/// The answer to opening, sampling or closing a case.
struct Reply {
    std::uint64_t handle = 0;
    /// The case is over, well or badly, and `outcome` is final.
    bool ended = false;
    /// Unless it has ended, this holds only the phases, with the new samples.
    Outcome outcome;
    /// After a failure: that it can have damaged nothing, as with a compile error.
    bool harmless = false;
    std::string backtrace{};  ///< Of a program that has crashed, as its handler wrote it.
    std::uint64_t shared_bytes =
        0;  ///< On opening: of the buffers that it took over from an open case.
};

/// A workload's answer to a size and parameters, given without a device.
struct Planned {
    std::uint64_t size = 0;
    std::uint64_t device_bytes = 0;
    std::string refusal;
};

/// What one driver offers.
struct DriverListing {
    std::string real_path;  ///< Tells when two names lead to one library.
    std::uint32_t platforms = 0;
    std::vector<Device> devices;
};

}  // namespace runner
