#include "watch/habits.hpp"

// So that the program needs no further library.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <string>
#include <utility>

namespace watch {

void Habits::note_mapping(const void* start, std::uint64_t bytes) {
    const std::scoped_lock lock{mutex_};
    mapped_[reinterpret_cast<std::uintptr_t>(start)] = bytes;
}

void Habits::note_unmapping(const void* start) {
    const std::scoped_lock lock{mutex_};
    mapped_.erase(reinterpret_cast<std::uintptr_t>(start));
}

bool Habits::is_mapped(const void* place) {
    const auto address = reinterpret_cast<std::uintptr_t>(place);
    const std::scoped_lock lock{mutex_};
    const auto next = mapped_.upper_bound(address);
    return next != mapped_.begin() && address - std::prev(next)->first < std::prev(next)->second;
}

/// Hashing every upload would take as long as the uploads do. So all of one is read only when a
/// sample of it is as before, and once it is known to repeat, ever more seldom.
bool Habits::is_repeated_upload(std::string_view bytes) {
    constexpr std::size_t samples = 32;
    constexpr std::size_t sample_bytes = 16;
    constexpr std::uint64_t most_misses = 2;
    constexpr std::uint64_t most_between_readings = 256;
    const auto hash = [](std::string_view text) { return XXH3_64bits(text.data(), text.size()); };
    std::string sampled = std::to_string(bytes.size());
    for (std::size_t i = 0; i < samples; ++i)
        sampled += bytes.substr(bytes.size() / samples * i, sample_bytes);
    const std::uint64_t sample = hash(sampled);
    const std::scoped_lock lock{mutex_};
    Upload& known = uploads_.at(sample % places);
    if (known.sample != sample) {
        known = {sample};
        return false;
    }
    if (known.misses > most_misses) return false;
    const std::uint64_t turn = known.repeats;
    const bool reads = turn == 1 || turn == 4 || turn == 32 || turn % most_between_readings == 0;
    const std::uint64_t whole = reads ? hash(bytes) : known.whole;
    const bool is_the_same = std::exchange(known.whole, whole) == whole;
    known.repeats = is_the_same ? known.repeats + 1 : 0;
    if (!is_the_same) ++known.misses;
    return is_the_same;
}

void Habits::note_release() {
    const std::scoped_lock lock{mutex_};
    ++releases_;
}

bool Habits::is_made_again(std::uint64_t bytes) {
    const std::scoped_lock lock{mutex_};
    const Allocation before = std::exchange(allocations_.at(bytes % places), {bytes, releases_});
    return before.bytes == bytes && before.releases != releases_;
}

}  // namespace watch
