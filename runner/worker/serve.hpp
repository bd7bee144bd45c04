// The main loop of a worker process.
#pragma once

namespace runner {

/// Answers the supervisor's requests until it closes the channel.
int serve();

}  // namespace runner
