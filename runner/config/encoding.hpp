// Config text as editors save it.
#pragma once

#include "config/node.hpp"

#include <string>

namespace runner {

/// UTF-8 with LF line ends and no byte-order mark. Refuses binary data and tabs as indents.
std::string clean_text(std::string bytes, const std::shared_ptr<const Origin>& origin);

}  // namespace runner
