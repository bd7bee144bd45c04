#include "system/digest.hpp"

#include <fmt/core.h>

namespace runner {

std::string Digest::hex() const {
    auto finished = state_;
    // Five words before Boost 1.86, twenty bytes since.
    boost::uuids::detail::sha1::digest_type parts{};
    finished.get_digest(parts);
    std::string text;
    for (const auto part : parts) text += fmt::format("{:0{}x}", part, 2 * sizeof(part));
    return text;
}

}  // namespace runner
