#include "config/shipped_configs.hpp"

#include "system/host.hpp"
#include "text/text.hpp"

namespace runner {

std::map<std::string, fs::path> shipped_configs() {
    std::map<std::string, fs::path> all;
    for (const char* folder : {"configs", "configs/examples"}) {
        for (const fs::path& file : entries_of(data_folder() / folder)) {
            if (file.extension() == ".yaml") all.emplace(file.stem(), file);
        }
    }
    return all;
}

fs::path shipped_config(const std::string& written, const fs::path& path) {
    if (written.find_first_of("./") != std::string::npos) return {};
    std::error_code unreadable;
    if (fs::exists(path, unreadable) && !is_folder(path)) return {};
    return shipped_configs()[folded(written)];
}

}  // namespace runner
