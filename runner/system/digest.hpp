// Fingerprints that tell whether something has changed. They are not for security.
#pragma once

#include "system/files.hpp"

#include <sha1.h>

#include <span>
#include <string>
#include <string_view>

namespace runner {

/// SHA-1, because `sha1sum` can make and check the same digest in scripts.
class Digest {
public:
    Digest() { SHA1Init(&state_); }

    Digest& add(std::string_view bytes);
    [[nodiscard]] std::string hex() const;

private:
    SHA1_CTX state_{};
};

inline std::string digest_of(std::string_view bytes) {
    return Digest{}.add(bytes).hex();
}

/// As fast as memory can be read, for comparing within one process. It goes on from `so_far`.
/// With `is_pinned`, it leaves none of the bytes in a core's cache.
std::uint64_t quick_hash(std::span<const std::byte> bytes, std::uint64_t so_far = 0,
                         bool is_pinned = false);

/// Of a file of any size.
std::string digest_of_file(const fs::path& path);
/// The same, but kept in the user's cache until the file changes. A driver can take half a second.
std::string cached_digest_of_file(const fs::path& path);
/// It changes whenever the file does, and takes no reading. "" if there is no such file.
std::string stamp_of(const fs::path& file);

}  // namespace runner
