// Ways in which drivers differ that only a kernel shows. Each driver is tried once, and the user's
// cache keeps the answer.
#pragma once

namespace runner {

class Session;

struct KernelQuirks {
    /// A write past a sub-buffer reaches its parent. Some drivers drop it, and then no guard sees
    /// it.
    bool guards_work = false;
    /// Launches in a row all get the timestamps of their batch, as on clvk.
    bool times_batches = false;
};

KernelQuirks find_kernel_quirks(Session& session);

}  // namespace runner
