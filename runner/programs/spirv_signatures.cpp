#include "programs/spirv_signatures.hpp"

#include <cstring>

namespace runner {
namespace {

/// Numbers from the SPIR-V specification.
namespace op {
constexpr std::uint32_t name = 5;
constexpr std::uint32_t entry_point = 15;
constexpr std::uint32_t execution_mode = 16;
constexpr std::uint32_t type_int = 21;
constexpr std::uint32_t type_float = 22;
constexpr std::uint32_t type_vector = 23;
constexpr std::uint32_t type_image = 25;
constexpr std::uint32_t type_sampler = 26;
constexpr std::uint32_t type_struct = 30;
constexpr std::uint32_t type_pointer = 32;
constexpr std::uint32_t type_pipe = 38;
constexpr std::uint32_t function = 54;
constexpr std::uint32_t function_parameter = 55;
}  // namespace op
constexpr std::uint32_t local_size_mode = 17;
constexpr std::uint32_t workgroup_storage = 4;
constexpr std::uint32_t function_storage = 7;

std::string literal_text(std::span<const std::uint32_t> words) {
    const auto* text = reinterpret_cast<const char*>(words.data());
    return {text, strnlen(text, words.size_bytes())};
}

std::string scalar_name(bool is_float, std::uint32_t bits) {
    switch (bits) {
        case 8: return "char";
        case 16: return is_float ? "half" : "short";
        case 32: return is_float ? "float" : "int";
        case 64: return is_float ? "double" : "long";
        default: return "";
    }
}

}  // namespace

void SpirvSignatures::read(std::uint32_t opcode, std::span<const std::uint32_t> operands) {
    if (operands.empty()) return;
    if (opcode >= op::type_int && opcode <= op::type_pipe) return read_type(opcode, operands);
    if (operands.size() < 2) return;
    if (opcode == op::name) names_[operands[0]] = literal_text(operands.subspan(1));
    if (opcode == op::entry_point)
        kernels_.emplace_back(operands[1], literal_text(operands.subspan(2)));
    if (opcode == op::execution_mode && operands[1] == local_size_mode && operands.size() == 5) {
        required_groups_[operands[0]].assign(operands.begin() + 2, operands.end());
    }
    if (opcode == op::function) function_ = operands[1];
    if (opcode == op::function_parameter) {
        functions_[function_].emplace_back(types_[operands[0]]).name = names_[operands[1]];
    }
}

void SpirvSignatures::read_type(std::uint32_t opcode, std::span<const std::uint32_t> operands) {
    KernelParameter type;
    type.passing = Passing::value;
    if ((opcode == op::type_int || opcode == op::type_float) && operands.size() > 1) {
        type.written = type.type = scalar_name(opcode == op::type_float, operands[1]);
        type.either_sign = opcode == op::type_int;
    } else if (opcode == op::type_vector && operands.size() > 2) {
        type = types_[operands[1]];
        type.written = type.type = type.type.substr(0, 6) + std::to_string(operands[2]);
    } else if (opcode == op::type_pointer && operands.size() > 2) {
        type = types_[operands[2]];
        type.passing = operands[1] == workgroup_storage ? Passing::local : Passing::buffer;
        // That is how a struct is passed by value.
        if (operands[1] == function_storage) type.passing = Passing::value;
    } else if (opcode == op::type_image || opcode == op::type_sampler || opcode == op::type_pipe) {
        type.passing = Passing::other;
        type.written = "an opaque type";
    } else if (opcode == op::type_struct) {
        type.written = "struct";
    }
    types_[operands[0]] = type;
}

std::vector<Signature> SpirvSignatures::all() const {
    std::vector<Signature> signatures;
    for (const auto& [id, name] : kernels_) {
        Signature& signature = signatures.emplace_back();
        signature.kernel = name;
        if (functions_.contains(id)) signature.parameters = functions_.at(id);
        if (required_groups_.contains(id)) signature.required_group = required_groups_.at(id);
    }
    return signatures;
}

}  // namespace runner
