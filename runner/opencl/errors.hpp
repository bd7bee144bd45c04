// OpenCL's error codes by name.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/failure.hpp"

namespace runner {

/// "CL_OUT_OF_RESOURCES (-5)"
std::string opencl_error_name(std::int64_t code);

/// "clFinish failed with CL_OUT_OF_RESOURCES (-5)"
CaseFailure opencl_failure(std::string call, std::int64_t code);

/// The exception being handled, whatever its type.
CaseFailure current_failure();

}  // namespace runner
