// Measures the trials of a search: briefly, each verified, and under a deadline that follows the
// best.
#pragma once

#include "supervisor/workers.hpp"

#include <deque>
#include <future>

namespace runner {

Case trial_of(const Case& test_case, const TunedValues& values);

class TrialRunner {
public:
    /// The tuned case outlives it.
    TrialRunner(Workers& workers, const Case& test_case);

    /// How many trials to announce before the one that is measured.
    [[nodiscard]] std::size_t lookahead() const { return builders_.size(); }
    /// Has another process compile it into the driver's cache.
    void announce(const TunedValues& values);
    Trial measure(const TunedValues& values);
    /// Of each trial, also of one that an earlier run has measured.
    void learn(const Trial& trial);

private:
    struct Builder {
        std::unique_ptr<Worker> process;
        TunedValues building;
        std::future<void> done;
    };

    Workers* workers_;
    const Case* case_;
    std::deque<Builder> builders_;
    std::size_t announced_ = 0;
    double best_ns_ = 0;
    double shortest_s_ = 0;  ///< Of a whole trial that passed.
};

}  // namespace runner
