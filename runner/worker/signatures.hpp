// What a program's kernels take, with typedefs resolved.
#pragma once

#include "model/signature.hpp"
#include "opencl/session.hpp"

namespace runner {

/// `program` is what `request` has built. What cannot be told is left unknown.
std::vector<Signature> read_signatures(Session& session, const ProgramRequest& request,
                                       const Program& program);

/// Builds the source with this appendix, and has one work-item of its kernel rewrite `values`.
void ask_compiler(Session& session, ProgramRequest request, const std::string& appendix,
                  const char* kernel, std::span<cl_int> values);

}  // namespace runner
