#include "system/digest.hpp"

#include "model/failure.hpp"
#include "system/host.hpp"
#include "system/memory.hpp"
#include "system/output.hpp"

#include <sys/stat.h>
#include <xxhash.h>
#include <array>
#include <vector>

// Where the library has it, this picks the processor's widest vectors.
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>
#endif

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

std::uint64_t quick_hash(std::span<const std::byte> bytes, std::uint64_t so_far, bool is_pinned) {
    constexpr std::size_t piece = 1U << 20U;
    constexpr std::uint64_t pieces_worth_a_thread = 4;
    constexpr std::uint64_t pieces_that_a_core_may_hold = 8;
    if (bytes.size() <= piece && !is_pinned)
        return XXH3_64bits_withSeed(bytes.data(), bytes.size(), so_far);
    std::vector<std::uint64_t> hashes((bytes.size() + piece - 1) / piece);
    in_parts_on_all_cores(
        hashes.size(), pieces_worth_a_thread, [&](std::uint64_t begin, std::uint64_t end) {
            for (std::uint64_t i = begin; i < end; ++i) {
                const std::span part =
                    bytes.subspan(i * piece, std::min(piece, bytes.size() - i * piece));
                hashes[i] = XXH3_64bits(part.data(), part.size());
                if (is_pinned && i + pieces_that_a_core_may_hold >= end) drop_from_caches(part);
            }
        });
    return quick_hash(std::as_bytes(std::span{hashes}), so_far);
}

std::string digest_of_file(const fs::path& path) {
    std::array<char, SHA1_DIGEST_STRING_LENGTH> text{};
    if (SHA1File(path.c_str(), text.data()) == nullptr) {
        throw Refusal{"cannot read {}: {}", path.string(), system_error_text()};
    }
    return text.data();
}

std::string cached_digest_of_file(const fs::path& path) {
    const std::string entry = "digests/" + digest_of(path.string());
    const std::string stamp = stamp_of(path) + "\n";
    const std::string known = read_cache(entry);
    if (known.starts_with(stamp) && known.size() == stamp.size() + SHA1_DIGEST_STRING_LENGTH - 1)
        return known.substr(stamp.size());
    std::string digest = digest_of_file(path);
    write_cache(entry, stamp + digest);
    return digest;
}

std::string stamp_of(const fs::path& file) {
    struct stat facts{};
    if (stat(file.c_str(), &facts) != 0) return "";
    return fmt::format("{} {} {} {}", facts.st_ino, facts.st_size, facts.st_ctim.tv_sec,
                       facts.st_ctim.tv_nsec);
}

}  // namespace runner
