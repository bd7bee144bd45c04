#include "described/npy.hpp"

#include "text/refusal.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace runner {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::uint64_t longest_header = 65536;

std::string descr_of(ElementType type) {
    const char* integer = type.is_signed() ? "i" : "u";
    return fmt::format("{}{}{}", type.scalar_bytes() == 1 ? '|' : '<',
                       type.is_float() ? "f" : integer, type.scalar_bytes());
}

/// As NumPy's users know it: "float32".
std::string dtype_name(ElementType type) {
    const char* integer = type.is_signed() ? "int" : "uint";
    return fmt::format("{}{}", type.is_float() ? "float" : integer, 8 * type.scalar_bytes());
}

std::string dtype_name(const std::string& descr) {
    for (const ElementType& type : element_types()) {
        if (descr.empty() || descr_of(type).substr(1) != descr.substr(1)) continue;
        return (descr[0] == '>' ? "big-endian " : "") + dtype_name(type);
    }
    return "'" + one_line(descr) + "'";
}

/// What follows the key in the header's Python dictionary.
std::string value_after(const std::string& dictionary, const std::string& key) {
    const std::size_t at = dictionary.find("'" + key + "':");
    return at == std::string::npos ? "" : dictionary.substr(at + key.size() + 3);
}

bool has_extension(const fs::path& path, std::string_view extension) {
    return lower_case(path.extension().string()) == extension;
}

void refuse_other_formats(const fs::path& path) {
    if (has_extension(path, ".npy")) {
        throw Refusal{"{} is not a NumPy array, whatever its name; write it with numpy.save()",
                      path.string()};
    }
    if (has_extension(path, ".npz")) {
        throw Refusal{"{} is an archive of arrays; write one with numpy.save()", path.string()};
    }
    for (const char* text : {".csv", ".tsv", ".txt", ".json"}) {
        if (!has_extension(path, text)) continue;
        throw Refusal{
            "{} is named as text, and would be read as raw bytes; convert it to .npy, or name it "
            ".bin",
            path.string()};
    }
}

void refuse_if_cut(const fs::path& path, const NpyHeader& header, std::uint64_t each) {
    const std::uint64_t bytes = fs::file_size(path) - header.data_offset;
    if (bytes % each == 0 && bytes / each == header.values) return;
    throw Refusal{"{} is cut short or damaged: its shape has {} values, and {} bytes follow",
                  path.string(), header.values, bytes};
}

}  // namespace

NpyHeader parse_npy_header(std::string_view start, const std::string& file) {
    const auto damaged = [&](const char* fault) {
        return Refusal{"{} is a damaged .npy file: {}", file, fault};
    };
    if (start.size() < 12 || !start.starts_with(npy_magic)) throw damaged("it is cut short");
    if (start[6] < 1 || start[6] > 3) throw damaged("its version is not 1, 2 or 3");
    const std::size_t length_bytes = start[6] == 1 ? 2 : 4;
    std::uint32_t length = 0;
    std::memcpy(&length, &start[8], length_bytes);
    NpyHeader header;
    header.data_offset = 8 + length_bytes + length;
    if (header.data_offset > start.size()) throw damaged("its header is cut short");
    const std::string dictionary =
        replaced(replaced(start.substr(8 + length_bytes, length), " ", ""), "\"", "'");

    const std::string descr = value_after(dictionary, "descr");
    if (descr.starts_with('[')) {
        throw Refusal{"{} holds records; save array.view('uint8') for a buffer of uchar", file};
    }
    if (!descr.starts_with('\'')) throw damaged("it names no type");
    header.descr = descr.substr(1, descr.find('\'', 1) - 1);

    const std::string shape = value_after(dictionary, "shape");
    if (!shape.starts_with('(') || shape.find(')') == std::string::npos)
        throw damaged("it has no shape");
    for (const std::string& text : split(shape.substr(1, shape.find(')') - 1), ",L")) {
        std::uint64_t extent = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), extent);
        if (error != std::errc{} || *end != '\0' ||
            __builtin_mul_overflow(header.values, extent, &header.values)) {
            throw damaged("its shape is impossible");
        }
        header.shape.push_back(extent);
    }
    const std::string order = value_after(dictionary, "fortran_order");
    if (!order.starts_with("True") && !order.starts_with("False"))
        throw damaged("it names no order");
    if (order.starts_with("True") &&
        std::ranges::count_if(header.shape, [](auto n) { return n > 1; }) > 1) {
        throw Refusal{"{} is in Fortran's order; save numpy.ascontiguousarray() of it", file};
    }
    return header;
}

DataFile inspect_data_file(const fs::path& path, Scalar scalar) {
    const ElementType type{scalar};
    const std::string start = read_file_start(path, longest_header);
    const std::uint64_t bytes = fs::file_size(path);
    if (!start.starts_with(npy_magic)) {
        refuse_other_formats(path);
        if (bytes % type.bytes() == 0) return {0, bytes / type.bytes()};
        throw Refusal{"{} is cut short or of another type: its {} bytes are not whole values of {}",
                      path.string(), bytes, type.name()};
    }
    const NpyHeader header = parse_npy_header(start, path);
    const bool truths = header.descr == "|b1" && type.bytes() == 1;
    const std::string wanted = descr_of(type);
    const bool same = header.descr.ends_with(wanted.substr(1)) &&
                      header.descr.size() == wanted.size() &&
                      (header.descr[0] != '>' || type.bytes() == 1);
    if (!same && !truths) {
        throw Refusal{
            "{} holds {}, where {} is wanted; change the type, or save array.astype('{}')",
            path.string(), dtype_name(header.descr), type.name(), dtype_name(type)};
    }
    refuse_if_cut(path, header, type.bytes());
    return {header.data_offset, header.values, header.shape.size() > 1 ? header.shape.back() : 0};
}

DataFile inspect_byte_file(const fs::path& path) {
    const std::string start = read_file_start(path, longest_header);
    if (!start.starts_with(npy_magic)) return {0, fs::file_size(path)};
    const NpyHeader header = parse_npy_header(start, path);
    const std::string& descr = header.descr;
    const bool plain =
        descr.size() > 2 && std::string_view{"biufcSV"}.find(descr[1]) != std::string_view::npos;
    const std::uint64_t each = plain ? std::strtoull(&descr[2], nullptr, 10) : 0;
    if (each == 0)
        throw Refusal{"{} holds {}, which are neither numbers nor bytes", path.string(),
                      dtype_name(descr)};
    refuse_if_cut(path, header, each);
    return {header.data_offset, header.values * each};
}

std::string data_file_header(const fs::path& path, Scalar scalar, std::uint64_t rows,
                             std::uint64_t width) {
    if (!has_extension(path, ".npy")) return "";
    std::string dictionary =
        fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({},{}), }}",
                    descr_of({scalar}), rows, width == 1 ? "" : fmt::format(" {}", width));
    // The data is to start at a multiple of 64 bytes.
    constexpr std::size_t length = 128 - 10;
    dictionary.resize(length - 1, ' ');
    return std::string{npy_magic} + std::string{1, 0, length, 0} + dictionary + '\n';
}

void save_array(OutputFile&& file, const Array& array) {
    std::string_view values{reinterpret_cast<const char*>(array.data), array.bytes()};
    std::string packed;
    if (array.type.lanes == 3) {
        for (std::uint64_t i = 0; i < array.count; ++i) {
            packed += values.substr(i * array.type.bytes(), 3 * array.type.scalar_bytes());
        }
        values = packed;
    }
    const std::string header =
        data_file_header(file.path(), array.type.scalar, array.count, array.type.lanes);
    file.write_at(0, header);
    file.write_at(header.size(), values);
    file.commit();
}

}  // namespace runner
