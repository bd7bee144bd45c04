#include "results/accepted.hpp"

#include "json/fields.hpp"
#include "results/reading.hpp"
#include "system/output.hpp"

#include <fcntl.h>
#include <sys/file.h>

namespace runner {

DEFINE_JSON(Acceptance, ALWAYS(at, run, started, note, levels_ns))
DEFINE_JSON(KeptLevel, ALWAYS(ns, nights))

std::vector<Acceptance> read_acceptances(const fs::path& history) {
    std::vector<Acceptance> all;
    if (fs::exists(history / acceptance_file))
        read_stored(history / acceptance_file,
                    [&](Json& json) { json.at("accepted").get_to(all); });
    return all;
}

void add_acceptance(const fs::path& history, const Acceptance& acceptance) {
    const Descriptor lock = open_file(history, O_RDONLY | O_DIRECTORY);
    flock(lock.get(), LOCK_EX);
    std::vector<Acceptance> all = read_acceptances(history);
    all.push_back(acceptance);
    write_file(history / acceptance_file,
               json_text({{"format", results_format}, {"accepted", all}}, 1) + "\n", own_file);
}

std::optional<ByIdAndPhase<KeptLevel>> read_kept_levels(const fs::path& night) {
    if (!is_file(night / levels_file)) return std::nullopt;
    ByIdAndPhase<KeptLevel> levels;
    read_stored(night / levels_file, [&](Json& json) { json.at("levels").get_to(levels); });
    return levels;
}

Json kept_levels_json(const ByIdAndPhase<KeptLevel>& levels) {
    return {{"format", results_format}, {"levels", levels}};
}

}  // namespace runner
