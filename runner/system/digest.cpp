#include "system/digest.hpp"

#include "model/failure.hpp"

#include <array>

namespace runner {

Digest& Digest::add(std::string_view bytes) {
    SHA1Update(&state_, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    return *this;
}

std::string Digest::hex() const {
    SHA1_CTX finished = state_;
    std::array<char, SHA1_DIGEST_STRING_LENGTH> text{};
    return SHA1End(&finished, text.data());
}

std::string digest_of_file(const fs::path& path) {
    std::array<char, SHA1_DIGEST_STRING_LENGTH> text{};
    if (SHA1File(path.c_str(), text.data()) == nullptr) {
        throw Refusal{"cannot read {}: {}", path.string(), system_error_text()};
    }
    return text.data();
}

}  // namespace runner
