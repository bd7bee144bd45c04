#include "described/npy.hpp"

#include "text/refusal.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <charconv>
#include <cstring>
#include <ranges>

namespace runner {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::uint64_t longest_header = 65536;

std::string descr_of(ElementType type) {
    type = type.stored_as();
    const char* integer = type.is_signed() ? "i" : "u";
    return fmt::format("{}{}{}", type.scalar_bytes() == 1 ? '|' : '<',
                       type.is_float() ? "f" : integer, type.scalar_bytes());
}

/// As NumPy's users know it: "float32".
std::string dtype_name(ElementType type) {
    const char* integer = type.is_signed() ? "int" : "uint";
    return fmt::format("{}{}", type.is_float() ? "float" : integer, 8 * type.scalar_bytes());
}

/// Of each number, where a complex one is two; 0 for what is neither numbers nor bytes.
std::uint64_t item_bytes(const std::string& descr) {
    const bool plain =
        descr.size() > 2 && std::string_view{"biufcSV"}.find(descr[1]) != std::string_view::npos;
    return plain ? std::strtoull(&descr[2], nullptr, 10) : 0;
}

std::optional<ElementType> type_of(const std::string& descr) {
    if (item_bytes(descr) == 0 || std::string_view{"<>|="}.find(descr[0]) == std::string_view::npos)
        return std::nullopt;
    if (descr.ends_with("c8")) return ElementType{Scalar::f32, 2};
    if (descr.ends_with("c16")) return ElementType{Scalar::f64, 2};
    for (const ElementType& type : element_types()) {
        if (descr_of(type).substr(1) == descr.substr(1)) return type;
    }
    return std::nullopt;
}

[[noreturn]] void refuse_type(const fs::path& path, const std::string& descr, ElementType wanted) {
    const std::optional<ElementType> held = type_of(descr);
    if (!held)
        throw Refusal{"{} holds '{}', where {} is wanted", path.string(), one_line(descr),
                      wanted.name()};
    const bool is_complex = held->lanes == 2;
    // Any other conversion could cut off a fraction, a sign or an imaginary part.
    const bool converts =
        !is_complex && wanted == wanted.stored_as() &&
        (wanted.is_float() ||
         (!held->is_float() && held->least() >= wanted.least() && held->most() <= wanted.most()));
    throw Refusal{"{} holds {}, where {} is wanted; change the type to {}{}",
                  path.string(),
                  is_complex ? fmt::format("complex{}", 8 * held->bytes()) : dtype_name(*held),
                  wanted.name(),
                  held->name(),
                  converts ? fmt::format(", or save array.astype('{}'){}", dtype_name(wanted),
                                         wanted.is_float() ? ", which rounds" : "")
                           : ""};
}

DataFile located(const NpyHeader& header, std::uint64_t values_each) {
    const bool is_plain = !header.in_fortran_order && header.descr[0] != '>';
    return {header.data_offset, header.values * values_each,
            header.shape.size() > 1 ? header.shape.back() : 0,
            is_plain ? std::nullopt : std::optional{header}};
}

/// Of the item that C's order has at `index`.
std::uint64_t place_in_file(const NpyHeader& header, std::uint64_t index) {
    if (!header.in_fortran_order) return index;
    std::uint64_t place = 0;
    for (const std::uint64_t extent : std::views::reverse(header.shape)) {
        place = place * extent + index % extent;
        index /= extent;
    }
    return place;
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

/// Numbers wider than a byte never look so, and a name that says "raw" is believed.
void refuse_text_and_archives(const fs::path& path, std::string_view start) {
    if (has_extension(path, ".bin") || has_extension(path, ".raw")) return;
    const auto is_text = [](char byte) {
        return (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\r' || byte == '\t';
    };
    if (start.size() >= 8 &&
        std::ranges::all_of(start.substr(start.starts_with("\uFEFF") ? 3 : 0), is_text) &&
        start.find_first_of(" ,\t\n") != std::string_view::npos) {
        throw Refusal{
            "{} holds text, and would be read as raw bytes; convert it with numpy.loadtxt() and "
            "numpy.save()",
            path.string()};
    }
    for (const std::string_view magic :
         {"\x1f\x8b\x08", "PK\x03\x04", "\x28\xb5\x2f\xfd", "\xfd\x37zXZ", "BZh91AY", "\x89HDF"}) {
        if (start.starts_with(magic)) {
            throw Refusal{
                "{} is compressed or an archive, and would be read as raw bytes; unpack it first",
                path.string()};
        }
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
    header.in_fortran_order = order.starts_with("True");
    return header;
}

DataFile inspect_data_file(const fs::path& path, Scalar scalar) {
    const ElementType type{scalar};
    const std::string start = read_file_start(path, longest_header);
    const std::uint64_t bytes = fs::file_size(path);
    if (!start.starts_with(npy_magic)) {
        refuse_other_formats(path);
        if (type.bytes() > 1) refuse_text_and_archives(path, start);
        if (bytes % type.bytes() == 0) return {0, bytes / type.bytes()};
        throw Refusal{"{} is cut short or of another type: its {} bytes are not whole values of {}",
                      path.string(), bytes, type.name()};
    }
    const NpyHeader header = parse_npy_header(start, path);
    // NumPy has no bfloat16, and saves those of other libraries as two bytes of no type.
    const bool is_untyped = (header.descr == "|b1" && type.bytes() == 1) ||
                            (header.descr.ends_with("V2") && scalar == Scalar::bf16);
    const std::optional<ElementType> held = is_untyped ? type.stored_as() : type_of(header.descr);
    if (!held || held->scalar != type.stored_as().scalar) refuse_type(path, header.descr, type);
    refuse_if_cut(path, header, held->bytes());
    return located(header, held->lanes);
}

DataFile inspect_byte_file(const fs::path& path) {
    const std::string start = read_file_start(path, longest_header);
    if (!start.starts_with(npy_magic)) return {0, fs::file_size(path)};
    const NpyHeader header = parse_npy_header(start, path);
    const std::uint64_t each = item_bytes(header.descr);
    if (each == 0)
        throw Refusal{"{} holds '{}', which are neither numbers nor bytes", path.string(),
                      one_line(header.descr)};
    refuse_if_cut(path, header, each);
    return located(header, each);
}

void read_values(const fs::path& path, const DataFile& file, std::uint64_t offset,
                 std::span<std::byte> to) {
    if (!file.to_reorder) return read_file_part(path, file.offset + offset, to);
    namespace shared = boost::interprocess;
    const shared::mapped_region region{shared::file_mapping{path.c_str(), shared::read_only},
                                       shared::read_only};
    const NpyHeader& header = *file.to_reorder;
    const std::uint64_t each = item_bytes(header.descr);
    refuse_if_cut(path, header, each);
    if (offset + to.size() > header.values * each)
        throw Refusal{"{} ends before what is read of it", path.string()};
    const std::span values{static_cast<const std::byte*>(region.get_address()) + file.offset,
                           header.values * each};
    const std::optional<ElementType> type = type_of(header.descr);
    // The bytes of a scalar, whose size is a power of two, are reversed by flipping these bits.
    const std::uint64_t flipped = header.descr[0] == '>' && type ? type->scalar_bytes() - 1 : 0;
    for (std::uint64_t done = 0; done < to.size();) {
        const std::uint64_t item = place_in_file(header, (offset + done) / each) * each;
        for (std::uint64_t byte = (offset + done) % each; byte < each && done < to.size(); ++byte)
            to[done++] = values[item + (byte ^ flipped)];
    }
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
