// The plain experiment: one case, sampled as its settings say.
#pragma once

#include "supervisor/workers.hpp"

namespace runner {

/// Lets `runner check` see whether a verifier notices kernels that do nothing.
enum class Sabotage : std::uint8_t { none, always, after_warmup };

/// Whatever the workload and the driver do, this returns a record.
Record measure_single(Workers& workers, const Case& which, Sabotage sabotage = Sabotage::none);

}  // namespace runner
