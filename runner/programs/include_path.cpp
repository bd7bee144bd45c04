#include "programs/include_path.hpp"

#include "system/output.hpp"
#include "text/text.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

namespace runner {
namespace {

/// Drivers split options at spaces, whatever the quotes, so folders go by their descriptors.
std::string name_for_driver(const Descriptor& folder) {
    return fmt::format("/proc/self/fd/{}", folder.get());
}

}  // namespace

HeaderFolders::HeaderFolders(const Source& source) : folders_{source.folders} {
    if (source.edited.empty() || source.names.empty()) return;
    const fs::path& root = copies_.emplace().path();
    for (fs::path& folder : folders_) make_folder(folder = root / folder.relative_path());
    for (const fs::path& file : source.files) {
        const fs::path copy = root / file.relative_path();
        make_folder(copy.parent_path());
        write_file(copy, read_file(source.stand_in(file)), own_file);
    }
}

IncludePath::IncludePath(const Source& source) : source_{&source}, headers_{source} {
    // The same numbers each time, since a driver's cache goes by the options.
    constexpr int first_number = 200;
    for (const fs::path& folder : headers_.all()) {
        folders_.emplace_back(fcntl(open_file(folder, O_PATH).get(), F_DUPFD, first_number));
    }
    // Drivers look in the working directory before the -I folders. It is left only where that
    // matters, since they may have been given relative paths too.
    if (std::ranges::any_of(source.names, is_file)) {
        working_directory_ = open_file(".", O_PATH);
        fs::current_path(headers_.all().front());
    }
}

IncludePath::~IncludePath() {
    if (working_directory_) [[maybe_unused]]
        const int failed = fchdir(working_directory_.get());
}

std::string IncludePath::options() const {
    // Some drivers' caches would miss a changed header.
    std::string options = "-DCLRUNNER_SOURCES_" + source_->digest;
    for (const Descriptor& folder : folders_) options += " -I" + name_for_driver(folder);
    return options;
}

std::string IncludePath::readable(std::string log) const {
    for (std::size_t i = 0; i < folders_.size(); ++i) {
        log = replaced(log, name_for_driver(folders_[i]), source_->folders[i].string());
    }
    // NVIDIA's compiler pays no heed to #line.
    constexpr std::string_view unnamed = "<kernel>:";
    for (std::size_t at = log.find(unnamed); at != std::string::npos;
         at = log.find(unnamed, at + 1)) {
        char* end = nullptr;
        const std::int64_t line =
            std::strtoll(&log[at + unnamed.size()], &end, 10) + source_->line_shift;
        if (line > 0)
            log.replace(at, static_cast<std::size_t>(end - &log[at]),
                        fmt::format("{}:{}", replaced(source_->name, "<", "?"), line));
    }
    return log;
}

}  // namespace runner
