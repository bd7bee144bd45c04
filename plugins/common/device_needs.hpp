// What all the shipped kernels need of a device.
#pragma once

#include <clrunner/plugin.hpp>

namespace shipped {

/// They index with `ulong`, which the embedded profile leaves optional. Returns `context`, to stand
/// in a constructor's first initialiser.
inline clrunner::Context& with_64_bit_integers(clrunner::Context& context) {
    std::array<char, 64> profile{};
    clGetDeviceInfo(context.device()(), CL_DEVICE_PROFILE, profile.size() - 1, profile.data(),
                    nullptr);
    if (std::string_view{profile.data()} == "EMBEDDED_PROFILE" &&
        !context.supports("cles_khr_int64")) {
        throw clrunner::Skip{"the device has no 64-bit integers (cles_khr_int64)"};
    }
    return context;
}

}  // namespace shipped
