#include "loader/exports.hpp"

#include "model/failure.hpp"
#include "system/files.hpp"

#include <elf.h>

#include <cstring>

namespace runner {
namespace {

template <class T>
T elf_entry(const std::string& file, std::uint64_t table, std::uint64_t index = 0) {
    const std::uint64_t offset = table + index * sizeof(T);
    if (offset > file.size() || file.size() - offset < sizeof(T)) {
        throw Refusal{"its symbol table lies outside the file"};
    }
    T entry{};
    std::memcpy(&entry, file.data() + offset, sizeof(T));
    return entry;
}

}  // namespace

// Boost.DLL's library_info reads the static symbol table, which also holds hidden symbols.
std::vector<std::string> exported_symbols(const std::string& path) {
    const std::string file = read_file(path);
    const auto header = elf_entry<Elf64_Ehdr>(file, 0);
    std::vector<std::string> names;
    for (std::uint64_t i = 0; i < header.e_shnum; ++i) {
        const auto section = elf_entry<Elf64_Shdr>(file, header.e_shoff, i);
        if (section.sh_type != SHT_DYNSYM) continue;
        const auto strings = elf_entry<Elf64_Shdr>(file, header.e_shoff, section.sh_link);
        for (std::uint64_t j = 0; j < section.sh_size / sizeof(Elf64_Sym); ++j) {
            const auto symbol = elf_entry<Elf64_Sym>(file, section.sh_offset, j);
            if (symbol.st_shndx == SHN_UNDEF || ELF64_ST_BIND(symbol.st_info) == STB_LOCAL)
                continue;
            names.emplace_back(&file.at(strings.sh_offset + symbol.st_name));
        }
    }
    return names;
}

}  // namespace runner
