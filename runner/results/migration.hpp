// Brings what an earlier release stored up to what this one stores. Nothing else knows of the
// differences.
#pragma once

#include "json/json.hpp"

namespace runner {

void migrate_run_file(Json& run);
void migrate_record(Json& record);
void migrate_trial(Json& trial);

}  // namespace runner
