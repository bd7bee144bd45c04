// A recording as a C program, with its data.
#pragma once

#include "capture/recording.hpp"
#include "model/device.hpp"

namespace runner {

/// Writes `reproduce.c`, its Makefile and its data into `folder`, where the programs have been
/// placed. The buffers have their names.
void write_c_program(const Recording& recording, const Device& device, const fs::path& folder);

}  // namespace runner
