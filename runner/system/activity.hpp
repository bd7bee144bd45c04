// What a worker is doing, kept in memory that its supervisor can still read after a crash or hang.
#pragma once

#include "system/files.hpp"

#include <string>
#include <vector>

namespace runner {

/// The supervisor's side.
class ActivityPage {
public:
    ActivityPage();

    [[nodiscard]] int descriptor() const { return page_.get(); }
    /// "clFinish", or "" if the worker is in no named call.
    [[nodiscard]] std::string current_call() const;
    /// What the worker last gave to `publish_progress`, unless it has been forgotten since.
    [[nodiscard]] std::string progress() const;
    void forget_progress() const;
    /// The worker's stack, if it has crashed.
    [[nodiscard]] std::vector<std::string> backtrace() const;

private:
    Descriptor page_;
};

/// From now on, this process's activities, and the stack of a crash, show on the page with that
/// descriptor.
void publish_activities(int descriptor);

/// Leaves the page as it is if the bytes do not fit.
void publish_progress(std::string_view bytes);

/// Names a call into a driver or a plugin for as long as it lives.
class Activity {
public:
    explicit Activity(const char* name);
    Activity(const Activity&) = delete;
    Activity& operator=(const Activity&) = delete;
    ~Activity();

private:
    const char* outer_;
};

}  // namespace runner
