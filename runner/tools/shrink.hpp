// The plainest and the smallest form of a case that ends as it did.
#pragma once

#include "model/case.hpp"
#include "model/record.hpp"

namespace runner {

struct Tried {
    Case test_case;
    Record record;
};

/// In a worker of its own.
Tried try_alone(const Case& test_case, const Warn& warn);

/// A hang may be found in any of the calls that wait, so all timeouts are alike.
bool ends_alike(const Record& first, const Record& second);

/// With one iteration and no guards, or with as little more as it takes.
Tried plainest(const Tried& given, const Warn& warn);

/// Tries sizes around the powers of two, upwards, and then bisects below the first that fails.
Tried smallest(const Tried& given, const Warn& warn);

}  // namespace runner
