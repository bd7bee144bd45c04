// The cases of the HTML report, as page/types.d.ts describes them.
#pragma once

#include "report/formats.hpp"

#include <set>

namespace runner {

/// Appends the members `cases` and `setups`. A large night's would not fit in memory as one `Json`.
void append_page_cases(const Report& report, std::string& page);

/// With no '<' that could end the element that holds it.
std::string embedded_json(const Json& json);

/// A label of several models must not make one line of a chart.
std::string device_title(const RecordedDevice& device, const std::set<std::string>& mixed);

}  // namespace runner
