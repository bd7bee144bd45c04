#include "results/accepted.hpp"

#include "json/fields.hpp"
#include "results/reading.hpp"
#include "text/refusal.hpp"

#include <fcntl.h>
#include <sys/file.h>

namespace runner {

DEFINE_JSON(Acceptance, ALWAYS(at, run, started, note, levels_ns))

namespace {

/// The dot hides it from `*`. The zero sorts it before dated folders where a locale skips the dot.
constexpr const char* acceptance_file = ".0-accepted.json";

}  // namespace

std::vector<Acceptance> read_acceptances(const fs::path& history) {
    const fs::path file = history / acceptance_file;
    if (!fs::exists(file)) return {};
    try {
        const Json stored = parse_json(read_file(file));
        check_format(stored.at("format"), file);
        return stored.at("accepted").get<std::vector<Acceptance>>();
    } catch (const Refusal&) {
        throw;
    } catch (const std::exception& error) {
        throw Refusal{"{} is damaged: {}", file.string(), error.what()};
    }
}

void add_acceptance(const fs::path& history, const Acceptance& acceptance) {
    const Descriptor lock = open_file(history, O_RDONLY | O_DIRECTORY);
    flock(lock.get(), LOCK_EX);
    std::vector<Acceptance> all = read_acceptances(history);
    all.push_back(acceptance);
    replace_file(history / acceptance_file,
                 json_text({{"format", results_format}, {"accepted", all}}, 1) + "\n");
}

bool is_acceptance_file(const fs::path& path) {
    const std::string name = path.filename();
    const bool half_written = name.starts_with(".clrunner-") && name.ends_with(".partial");
    return (name == acceptance_file || half_written) && !is_folder(path);
}

}  // namespace runner
