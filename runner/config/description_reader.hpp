// Reads the value of `workload`. What depends on a size or a param is checked later, case by case.
#pragma once

#include "config/node.hpp"
#include "model/description.hpp"

namespace runner {

Description read_description(const Node& workload);

}  // namespace runner
