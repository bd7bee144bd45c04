// Fingerprints that tell whether something has changed. They are not for security.
#pragma once

#include <boost/uuid/detail/sha1.hpp>

#include <string>
#include <string_view>

namespace runner {

/// SHA-1, because `sha1sum` can make and check the same digest in scripts.
class Digest {
public:
    Digest& add(std::string_view bytes) {
        state_.process_bytes(bytes.data(), bytes.size());
        return *this;
    }
    [[nodiscard]] std::string hex() const;

private:
    boost::uuids::detail::sha1 state_;
};

inline std::string digest_of(std::string_view bytes) {
    return Digest{}.add(bytes).hex();
}

}  // namespace runner
