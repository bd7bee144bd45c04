// All that is recorded beside a time and could explain a change in it.
#pragma once

#include "model/run_info.hpp"

namespace runner {

/// Each is by name, as "driver" or "kernel digest". What a record does not tell is left out.
TextMap circumstances_of(const RecordedDevice& device);
TextMap circumstances_of(const Record& record);
TextMap circumstances_of(const RunInfo& run);

/// Of those that both have, each as "driver: 1.0 -> 2.0".
std::vector<std::string> changes_between(const TextMap& before, const TextMap& now);

}  // namespace runner
