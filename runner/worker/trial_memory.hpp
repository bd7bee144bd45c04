// The inputs and expected results of a described workload, kept from one trial of a search to the
// next.
#pragma once

#include "described/layout.hpp"
#include "worker/host_arrays.hpp"

#include <map>

namespace runner {

struct TrialMemory {
    TrialMemory(Session& session, std::string of_what)
        : key{std::move(of_what)}, arrays{session, session.timeline(Queue::in_order)} {}

    std::string key;  ///< All that they depend on.
    HostArrays arrays;
    /// By the buffer's position.
    std::map<std::size_t, Array> initial;
    std::map<std::size_t, cl::Buffer> uploaded;  ///< The same, where the device has room.
    std::map<std::size_t, Array> results;
    std::map<std::size_t, Array> expected;
    bool is_complete = false;
    std::set<std::string> reference_kernels;
    std::string reference_trace;
};

}  // namespace runner
