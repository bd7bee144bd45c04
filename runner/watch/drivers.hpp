// The library is the only driver that the ICD loader sees. It hands on the real drivers' platforms,
// with its own functions put into their dispatch tables. That works under every loader, however the
// program finds OpenCL's functions.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

#include "watch/journal.hpp"

#include <array>
#include <string>

namespace watch {

using Table = cl_icd_dispatch;

/// The driver's own functions for this OpenCL object.
const cl_icd_dispatch& real(const void* object);

Line device_entry(cl_device_id device);

/// These put functions into a driver's table. `version` is 120 for OpenCL 1.2; an older driver's
/// table is shorter.
void watch_memory(cl_icd_dispatch& table, int version);
void watch_programs(cl_icd_dispatch& table, int version);
void watch_kernels(cl_icd_dispatch& table, int version);
void watch_transfers(cl_icd_dispatch& table, int version);
void watch_image_transfers(cl_icd_dispatch& table);
void watch_events(cl_icd_dispatch& table);
void watch_callbacks(cl_icd_dispatch& table);
void profile_objects(cl_icd_dispatch& table, int version);
void profile_programs(cl_icd_dispatch& table, int version);
void profile_commands(cl_icd_dispatch& table, int version);

/// What the program gets for an extension's function that a driver has at `address`.
void* watched_extension(const char* name, void* address);

/// What a driver lacks stays missing.
template <class Function>
void replace(Function& slot, std::type_identity_t<Function> with) {
    if (slot != nullptr) slot = with;
}

/// The answer of a clGet…Info function that gives a text.
std::string text_info(auto ask, auto object, cl_uint query) {
    std::array<char, 4096> text{};
    ask(object, query, text.size() - 1, text.data(), nullptr);
    return text.data();
}

template <class Value>
Value value_info(auto ask, auto object, cl_uint query) {
    std::array<Value, 1> value{};
    ask(object, query, sizeof(value), static_cast<void*>(value.data()), nullptr);
    return value.front();
}

}  // namespace watch
