#include "capture/program_files.hpp"

#include <algorithm>

#include "capture/names.hpp"
#include "programs/build_options.hpp"
#include "programs/source.hpp"
#include "system/output.hpp"
#include "text/text.hpp"

namespace runner {
namespace {

/// The file's path from the folder, as includes have spelt it; empty if they did not start there.
fs::path path_from(const fs::path& folder, const fs::path& file) {
    const std::string start = (folder / "").string();
    if (!file.string().starts_with(start)) return {};
    return fs::path{file.string().substr(start.size())}.lexically_normal();
}

/// Where a header was looked for: under which folders, by which paths.
std::map<fs::path, std::set<fs::path>> headers_by_folder(const Source& source,
                                                         const fs::path& own) {
    std::set<fs::path> spelt;
    for (const fs::path name : source.names) spelt.insert(name.lexically_normal());
    std::map<fs::path, std::set<fs::path>> headers;
    for (const fs::path& file : source.files) {
        const auto is_named_from = [&](const fs::path& folder) {
            return spelt.contains(path_from(folder, file));
        };
        // Any other lies beside the header that names it.
        const bool is_named = std::ranges::any_of(source.folders, is_named_from);
        for (const fs::path& folder : source.folders) {
            const fs::path path = path_from(folder, file);
            if (file != own && !path.empty() && (!is_named || is_named_from(folder)))
                headers[folder].insert(path);
        }
    }
    return headers;
}

class Placer {
public:
    explicit Placer(fs::path folder) : folder_{std::move(folder)} {}

    void place(Unit& unit, const std::string& name) {
        constexpr std::array endings{".cl", ".spv", ".bin"};
        std::vector<std::string> options = parse_build_options(unit.options).others;
        std::erase_if(options, [](const std::string& word) {
            return word.starts_with("-DCLRUNNER_SOURCES_") || word == "-cl-kernel-arg-info";
        });
        if (unit.form == watch::Form::source)
            std::ranges::move(place_headers(unit), std::back_inserter(options));
        unit.options = joined(options, " ");
        const auto [placed, fresh] = files_.try_emplace(unit.file);
        if (fresh) {
            placed->second = names_.fresh(name) + endings.at(static_cast<std::size_t>(unit.form));
            write_file(folder_ / placed->second, read_data(unit.file), own_file);
        }
        unit.file = placed->second;
    }

    std::vector<std::string> notes;

private:
    /// In the order in which drivers search them.
    std::string folders_of(const Unit& unit) {
        const fs::path given = unit.file.string() + ".headers/given";
        for (const auto& [name, file] : unit.headers) {
            const fs::path copy = (given / name).lexically_normal();
            if (!copy.string().starts_with(given.parent_path().string())) continue;
            make_folder(copy.parent_path());
            write_file(copy, read_data(file), own_file);
        }
        std::vector<fs::path> folders{given, unit.working_directory};
        for (const fs::path& written : parse_build_options(unit.options).include_folders)
            folders.push_back(unit.working_directory / written);
        std::string options;
        for (const fs::path& folder : folders) {
            if (is_folder(folder)) options += fmt::format(" -I\"{}\"", folder.string());
        }
        return options + " " + joined(parse_build_options(unit.options).others, " ");
    }

    /// Returns the options that find them.
    std::vector<std::string> place_headers(const Unit& unit) {
        const Source source = read_source({unit.file, folders_of(unit)});
        for (const std::string& name : source.names) {
            if (name.starts_with('/'))
                notes.push_back(
                    fmt::format("{} is included by its whole path, and so not copied", name));
        }
        auto headers = headers_by_folder(source, unit.file);
        std::vector<std::string> options;
        for (const fs::path& folder : source.folders) {
            const auto found = headers.extract(folder);
            if (!found) continue;
            const fs::path copy = copy_of(folder, found.mapped());
            for (const fs::path& header : found.mapped()) {
                const fs::path to = (folder_ / copy / header).lexically_normal();
                make_folder(to.parent_path());
                if (!is_file(to)) write_file(to, read_data(folder / header), own_file);
            }
            make_folder(folder_ / copy);
            options.push_back("-I" + copy.string());
        }
        return options;
    }

    /// Deep enough for the headers that lie above the folder.
    fs::path copy_of(const fs::path& folder, const std::set<fs::path>& headers) {
        std::ptrdiff_t depth = 0;
        for (const fs::path& header : headers)
            depth = std::max(depth, std::ranges::count(header, ".."));
        const auto [copy, fresh] = folders_.try_emplace({folder, depth});
        if (!fresh) return copy->second;
        copy->second = names_.fresh("include");
        for (; depth > 0; --depth) copy->second /= "inner";
        return copy->second;
    }

    fs::path folder_;
    Names names_;
    std::map<fs::path, fs::path> files_;
    std::map<std::pair<fs::path, std::ptrdiff_t>, fs::path> folders_;
};

}  // namespace

std::vector<std::string> place_programs(Recording& recording, const fs::path& folder) {
    Placer placer{folder};
    for (auto& [number, program] : recording.programs) {
        const auto launch =
            std::ranges::find(recording.commands, number, &RecordedCommand::program);
        const std::string name = launch == recording.commands.end() ? "program" : launch->kernel;
        std::ranges::stable_partition(program.units, [&](const Unit& unit) {
            const std::string text = joined(split(read_data(unit.file), " \t\r\n"), "");
            return text.find("void" + name + "(") != std::string::npos;
        });
        for (Unit& unit : program.units)
            placer.place(unit, &unit == program.units.data() ? name : name + "_linked");
    }
    return placer.notes;
}

}  // namespace runner
