// One case as a C program that needs no clrunner.
#pragma once

#include "model/case.hpp"

namespace runner {

struct ExportRequest {
    std::string out;
    bool shrink = false;
    std::shared_ptr<const Device> expect_from;
};

/// Returns what it has written, and what the program will show.
std::string export_case(const Case& given, const ExportRequest& request, const Warn& say,
                        const Warn& warn);

}  // namespace runner
