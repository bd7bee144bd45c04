#include "experiments/watching.hpp"

#include <algorithm>

#include "supervisor/worker_process.hpp"
#include "system/host.hpp"
#include "text/text.hpp"

namespace runner {
namespace {

constexpr const char* rooms = ".recording";

fs::path temporary_folder() {
    std::string name = fs::temp_directory_path() / "clrunner-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
        throw Refusal{"cannot make the folder {}: {}", name, system_error_text()};
    return name;
}

}  // namespace

WatchFolder::WatchFolder(const fs::path& path)
    : path_{path.empty() ? temporary_folder() : fs::absolute(path)} {
    if (!entries_of(path_).empty())
        throw Refusal{"{} is not empty; name a new folder. Nothing was written", path.string()};
    std::error_code error;
    is_new_ = fs::create_directories(path_, error) || path.empty();
    if (!error) fs::create_directory(path_ / rooms, error);
    if (error) throw Refusal{"cannot make the folder {}: {}", path.string(), error.message()};
}

WatchFolder::~WatchFolder() {
    std::error_code ignored;
    fs::remove_all(path_ / rooms, ignored);
    if (is_new_) fs::remove(path_, ignored);
}

fs::path WatchFolder::new_room() {
    fs::path room = path_ / rooms / std::to_string(++rooms_);
    fs::create_directory(room);
    return room;
}

fs::path watching_library() {
    fs::path library = install_root() / "lib/clrunner" / watch::library_name;
    if (!is_file(library)) throw Refusal{"the installation lacks {}", library.string()};
    return library;
}

void read_signatures(Recording& recording, const fs::path& folder, const Device& device,
                     double timeout_s, const Warn& warn) {
    std::optional<WorkerProcess> worker;
    for (auto& [number, program] : recording.programs) {
        if (number == recording.unlaunched || program.units.front().form == watch::Form::binary)
            continue;
        const Unit& main = program.units.front();
        std::vector<LinkedSource> link;
        for (const Unit& unit : std::span{program.units}.subspan(1))
            link.push_back({folder / unit.file, unit.options});
        if (!worker || !worker->alive()) worker.emplace(device.loaded_by());
        const Json request{{"device", device},
                           {"file", (folder / main.file).string()},
                           {"options", main.options},
                           {"folder", folder.string()},
                           {"link", link}};
        try {
            worker->ask(Request::signatures, request, timeout_s).get_to(program.signatures);
        } catch (const CaseFailure& failure) {
            warn(fmt::format("the arguments of {} have no names or types, because {}",
                             main.file.string(), failure.what()));
        }
    }
}

}  // namespace runner
