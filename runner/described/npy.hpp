// NumPy's .npy format, and raw files of little-endian values.
#pragma once

#include "described/element_type.hpp"
#include "system/files.hpp"
#include "system/output.hpp"

#include <string>
#include <vector>

namespace runner {

struct NpyHeader {
    std::string descr;  ///< As "<f4".
    std::vector<std::uint64_t> shape;
    std::uint64_t values = 1;
    std::uint64_t data_offset = 0;
    bool in_fortran_order = false;
};

/// `start` is the start of the file. Refuses what is damaged, or of records.
NpyHeader parse_npy_header(std::string_view start, const std::string& file);

/// Where a data file's values lie.
struct DataFile {
    std::uint64_t offset = 0;
    std::uint64_t values = 0;
    std::uint64_t last_extent = 0;  ///< Of an array of several dimensions; else 0.
    /// Only for an array that is big-endian or in Fortran's order.
    std::optional<NpyHeader> to_reorder{};
};

/// Those from `offset` bytes on, little-endian and in C's order.
void read_values(const fs::path& path, const DataFile& file, std::uint64_t offset,
                 std::span<std::byte> to);

/// Refuses a file that does not hold whole values of the scalar type.
DataFile inspect_data_file(const fs::path& path, Scalar scalar);

/// The same for values of any type, which are counted in bytes.
DataFile inspect_byte_file(const fs::path& path);

/// What comes before the values: NumPy's header for a name that ends in .npy, and else nothing.
std::string data_file_header(const fs::path& path, Scalar scalar, std::uint64_t rows,
                             std::uint64_t width);

/// In NumPy's format for a name that ends in .npy, and else raw; by component in both.
void save_array(OutputFile&& file, const Array& array);

}  // namespace runner
