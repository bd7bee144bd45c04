// A JSON Schema of configs, for editors. It takes keys and choices in their usual spelling only.
#pragma once

#include "json/json.hpp"

namespace runner {

Json config_schema();

}  // namespace runner
