// Messages on a byte stream: each is its length in four bytes, then its bytes.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>

namespace runner {

inline std::string framed(const std::string& message) {
    const auto length = static_cast<std::uint32_t>(message.size());
    return std::string(reinterpret_cast<const char*>(&length), sizeof(length)) + message;
}

/// Takes the first message out of `received`, if all of it has come.
inline std::optional<std::string> take_frame(std::string& received) {
    std::uint32_t length = 0;
    if (received.size() < sizeof(length)) return std::nullopt;
    std::memcpy(&length, received.data(), sizeof(length));
    if (length > 1U << 28U) throw std::length_error{"a message of impossible length"};
    if (received.size() - sizeof(length) < length) return std::nullopt;
    std::string message = received.substr(sizeof(length), length);
    received.erase(0, sizeof(length) + length);
    return message;
}

}  // namespace runner
