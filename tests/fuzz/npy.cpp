#include "described/npy.hpp"
#include "target.hpp"

void try_input(std::string_view bytes) {
    const runner::NpyHeader header = runner::parse_npy_header(bytes, "x.npy");
    std::uint64_t values = 1;
    for (const std::uint64_t extent : header.shape) values *= extent;
    require(header.data_offset <= bytes.size() && header.values == values);
}
