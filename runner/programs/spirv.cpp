#include "programs/spirv.hpp"

#include "model/failure.hpp"
#include "programs/spirv_signatures.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <cstring>
#include <set>
#include <span>
#include <spirv/unified1/spirv.hpp>

namespace runner {
namespace {

constexpr std::size_t header_words = 5;

using Words = std::span<const std::uint32_t>;

struct ModuleOutline {
    std::uint32_t addressing = UINT32_MAX;
    bool has_shader = false;
    bool inside_function = false;
    std::set<std::uint32_t> defined;
    std::set<std::uint32_t> called;
    std::vector<std::string> kernels;

    void read(std::uint32_t opcode, Words operands) {
        if (opcode == spv::OpMemoryModel && !operands.empty()) addressing = operands[0];
        if (opcode == spv::OpFunctionEnd) inside_function = false;
        if (operands.size() < 3) return;
        if (opcode == spv::OpFunctionCall) called.insert(operands[2]);
        if (opcode == spv::OpFunction) {
            defined.insert(operands[1]);
            inside_function = true;
        }
        if (opcode == spv::OpEntryPoint) {
            has_shader = has_shader || operands[0] != spv::ExecutionModelKernel;
            called.insert(operands[1]);
            const auto* name = reinterpret_cast<const char*>(&operands[2]);
            kernels.emplace_back(name, strnlen(name, operands.subspan(2).size_bytes()));
        }
    }
};

void check_magic(std::string_view bytes, const std::string& file) {
    if (bytes.empty()) throw Refusal{"{} is empty, not a SPIR-V module", file};
    std::uint32_t magic = 0;
    std::memcpy(&magic, bytes.data(), std::min(sizeof(magic), bytes.size()));
    if (magic == spv::MagicNumber) return;
    if (magic == __builtin_bswap32(spv::MagicNumber)) {
        throw Refusal{"{} is big-endian SPIR-V, which drivers here do not take", file};
    }
    if (bytes.find('\0') == std::string_view::npos && is_utf8(bytes)) {
        throw Refusal{"{} is a text file, not a SPIR-V module; compile or assemble it first", file};
    }
    throw Refusal{"{} is not a SPIR-V module: it lacks the magic number", file};
}

}  // namespace

SpirvModule inspect_spirv(std::string_view bytes, const std::string& file) {
    check_magic(bytes, file);
    const auto truncated = [&](const char* where) {
        return Refusal{"{} is a truncated SPIR-V module: it ends {}", file, where};
    };
    if (bytes.size() % 4 != 0) throw truncated("inside a word");
    std::vector<std::uint32_t> words(bytes.size() / 4);
    std::memcpy(words.data(), bytes.data(), bytes.size());
    if (words.size() <= header_words) throw truncated("with its header");

    ModuleOutline contents;
    SpirvSignatures signatures;
    for (Words rest = Words{words}.subspan(header_words); !rest.empty();) {
        const std::size_t length = rest[0] >> 16U;
        if (length == 0) throw Refusal{"{} is damaged SPIR-V: an instruction has no length", file};
        if (length > rest.size()) throw truncated("inside an instruction");
        contents.read(rest[0] & 0xffffU, rest.subspan(1, length - 1));
        signatures.read(rest[0] & 0xffffU, rest.subspan(1, length - 1));
        rest = rest.subspan(length);
    }
    if (contents.addressing == UINT32_MAX) throw truncated("before its memory model");
    if (contents.has_shader || (contents.addressing != spv::AddressingModelPhysical32 &&
                                contents.addressing != spv::AddressingModelPhysical64)) {
        throw Refusal{"{} is a Vulkan or OpenGL shader, not an OpenCL kernel module", file};
    }
    if (contents.addressing == spv::AddressingModelPhysical32) {
        throw Refusal{"{} is a 32-bit SPIR-V module; compile it for spir64", file};
    }
    if (contents.inside_function) throw truncated("inside a function");
    if (contents.defined.empty() || !std::ranges::includes(contents.defined, contents.called)) {
        throw truncated("before all its functions are defined");
    }
    return {(words[1] >> 16U) & 0xffU, (words[1] >> 8U) & 0xffU, std::move(contents.kernels),
            signatures.all()};
}

bool takes_version(std::string_view versions, const SpirvModule& module) {
    // Drivers often list only their highest version, and take the earlier ones.
    const std::string needed = fmt::format("SPIR-V_{}.{}", module.major, module.minor);
    return std::ranges::any_of(split(versions, " "), [&](const std::string& listed) {
        return listed.starts_with("SPIR-V_") && listed >= needed;
    });
}

}  // namespace runner
