#include "programs/spirv.hpp"

#include "target.hpp"

void try_input(std::string_view bytes) {
    for (const std::string& kernel : runner::inspect_spirv(bytes, "m.spv").kernels) {
        require(bytes.find(kernel) != std::string_view::npos);
    }
}
