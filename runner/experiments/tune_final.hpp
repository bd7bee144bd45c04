// The end of a search. The best of many short measurements is a lucky one, so whatever is said of
// the winner is measured again, in turns.
#pragma once

#include "experiments/experiment.hpp"

namespace runner {

struct Final {
    const Trial* winner = nullptr;
    std::vector<const Trial*> tied{};
    double gain = 0;  ///< The default's time over the winner's; 0 if the default does not run.
    std::map<std::string, double> effects{};
};

struct FinalRequest {
    const Case* tuned;
    std::vector<const Trial*> ranked;  ///< Those that passed, the fastest first.
    const Trial* untuned;              ///< The default, if it may run; it need not be among those.
    double seconds;
    /// Hears of one that does not pass after all.
    std::function<void(const Trial&, const Record&)> disqualify;
};

/// None if it must be held again, because the fastest has failed.
std::optional<Final> hold_final(const FinalRequest& request, Workers& workers);

}  // namespace runner
