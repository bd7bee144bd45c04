// OpenCL's error codes by name.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace runner {

/// "CL_OUT_OF_RESOURCES (-5)"
std::string opencl_error_name(std::int64_t code);

/// "clFinish failed with CL_OUT_OF_RESOURCES (-5)"
std::string opencl_failure_text(std::string_view call, std::int64_t code);

/// The message of the exception being handled, whatever its type.
std::string current_error_text();

}  // namespace runner
