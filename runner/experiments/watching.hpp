// What capturing and exporting have in common: a folder, the library's variables, and the programs.
#pragma once

#include "capture/recording.hpp"
#include "model/device.hpp"
#include "results/reading.hpp"

namespace runner {

/// A folder for results, with room inside for what the library writes. That room goes with this
/// object, and so does a new folder that has stayed empty.
class WatchFolder {
public:
    /// Refuses one that holds anything. With no path, it is a temporary one.
    explicit WatchFolder(const fs::path& path);
    WatchFolder(const WatchFolder&) = delete;
    WatchFolder& operator=(const WatchFolder&) = delete;
    ~WatchFolder();

    [[nodiscard]] const fs::path& path() const { return path_; }
    /// An empty folder for one watched run.
    fs::path new_room();

private:
    fs::path path_;
    bool is_new_ = true;
    int rooms_ = 0;
};

fs::path watching_library();

/// Asks the device what the kernels take, once the programs have been placed in `folder`. A program
/// of which it cannot tell keeps none, and `warn` hears why.
void read_signatures(Recording& recording, const fs::path& folder, const Device& device,
                     double timeout_s, const Warn& warn);

}  // namespace runner
