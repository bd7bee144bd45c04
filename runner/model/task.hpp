// What the supervisor asks of a worker.
#pragma once

#include "model/case.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace runner {

/// The first argument that makes the program a worker, and the descriptors that it then has.
inline constexpr const char* worker_argument = "--serve-as-worker";
inline constexpr int worker_channel = 3;
inline constexpr int worker_lifeline = 4;
inline constexpr int worker_activity = 5;

enum class Request : std::uint8_t { devices, describe, exports, plan, run, peak, probe };

constexpr auto names_of(Request /*set*/) {
    return std::array{"devices", "describe", "exports", "plan", "run", "peak", "probe"};
}

/// Lets `runner check` see whether a verifier notices kernels that do nothing.
enum class Sabotage : std::uint8_t { none, always, after_warmup };

constexpr auto names_of(Sabotage /*set*/) {
    return std::array{"none", "always", "after_warmup"};
}

/// A case with all that a worker needs to run it.
struct Task {
    std::string plugin;  ///< The library's path.
    Device device;
    std::uint64_t size = 0;
    Values params;  ///< Only those asked for.
    Build build = Build::source;
    Cache cache = Cache::warm;
    Queue queue = Queue::in_order;
    LeadIn lead_in = LeadIn::automatic;
    std::string kernel;
    std::string build_options;
    Method method;
    Sabotage sabotage = Sabotage::none;
};

inline Task task_for(const Case& which) {
    return {.plugin = which.job->plugin->path,
            .device = *which.device,
            .size = which.size,
            .params = which.params,
            .build = which.build,
            .cache = which.cache.value_or(Cache{}),
            .queue = which.queue.value_or(Queue{}),
            .lead_in = which.lead_in.value_or(LeadIn{}),
            .kernel = which.kernel,
            .build_options = which.build_options,
            .method = which.job->method};
}

/// A plugin's answer to a size and parameters, given without a device.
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
