// The structs that a kernel's source declares.
#pragma once

#include "config/kernel_text.hpp"
#include "described/struct_type.hpp"
#include "model/description.hpp"

namespace runner {

struct SourceStruct {
    std::vector<StructSpec> specs;  ///< Those within it, and last itself.
    StructType type;
};

/// `type` is a tag, with or without `struct`, or a typedef. None for a struct that a config cannot
/// declare, as one with a union, a pointer or an array of structs.
std::optional<SourceStruct> struct_in_source(const KernelText& text, const std::string& type);

}  // namespace runner
