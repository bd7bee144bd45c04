#include "experiments/shrink.hpp"

#include "experiments/single.hpp"
#include "text/text.hpp"

namespace runner {

Tried try_alone(const Case& which, const Warn& warn) {
    Workers workers{warn};
    return {which, measure_single(workers, which)};
}

bool ends_alike(const Record& first, const Record& second) {
    const auto kind = [](const Record& record) {
        return record.reason.substr(0, record.reason.find_first_of("0123456789[(\n"));
    };
    return first.status == second.status &&
           (first.status == Status::timeout || kind(first) == kind(second));
}

Tried plainest(const Tried& given, const Warn& warn) {
    const Case direct = varied(varied(given.which, "lead_in", "none"), "cache", "warm");
    const Case once =
        varied(varied(direct, "warmup", std::int64_t{0}), "iterations", std::int64_t{1});
    const Case twice = varied(once, "iterations", std::int64_t{2});
    for (const Case& plainer :
         {varied(once, "guards", "none"), once, varied(twice, "guards", "none"), direct}) {
        if (Tried tried = try_alone(plainer, warn); ends_alike(tried.record, given.record))
            return tried;
    }
    return given;
}

Tried smallest(const Tried& given, const Warn& warn) {
    Tried best = given;
    const auto fails_at = [&](std::uint64_t size) {
        Case which = given.which;
        which.asked_size = which.size = size;
        Tried tried = try_alone(which, warn);
        if (!ends_alike(tried.record, given.record)) return false;
        best = std::move(tried);
        return true;
    };
    std::uint64_t passes = 0;
    // A fault in the tail of an array often hides at every power of two.
    for (std::uint64_t power = 1; power < best.which.size; power *= 2) {
        for (const std::uint64_t size : {power, power + 1}) {
            if (size > passes && size < best.which.size && !fails_at(size)) passes = size;
        }
    }
    while (best.which.size - passes > 1) {
        const std::uint64_t middle = passes + (best.which.size - passes) / 2;
        if (!fails_at(middle)) passes = middle;
    }
    return best;
}

}  // namespace runner
