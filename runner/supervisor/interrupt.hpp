// Ctrl-C and SIGTERM end a run at once, but between writes.
#pragma once

namespace runner {

/// Thrown by a wait that an interruption has cut short.
struct Interrupted {};

void catch_interruptions();

/// Ends every wait on a worker, as an interruption does.
void stop_all_waits();

/// The signal that came, or 0.
int interrupting_signal();

/// Becomes readable, and stays so, once waits are to end.
int interruption_descriptor();

}  // namespace runner
