// During `runner export`, a worker tells the library that watches its calls what it expects.
#pragma once

#include "watch/protocol.hpp"

namespace runner {

/// Once OpenCL has started.
bool is_watched();

/// Does nothing in a worker that is not watched.
void tell_watcher(const watch::Expected& expected);

}  // namespace runner
