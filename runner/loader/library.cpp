#include "loader/library.hpp"

#include "loader/descriptor.hpp"
#include "model/failure.hpp"
#include "text/text.hpp"

#include <boost/dll/shared_library.hpp>

#include <map>
#include <memory>

namespace runner {
namespace {

/// Boost wraps the dynamic linker's message, which is the part that names the cause.
std::string linker_message(std::string_view wrapped) {
    const std::size_t colon = wrapped.find(": ", wrapped.find("(dlerror"));
    if (colon == std::string_view::npos) return std::string{wrapped};
    wrapped.remove_prefix(colon + 2);
    return std::string{wrapped.substr(0, wrapped.rfind("): "))};
}

const clrunner_plugin* entry_of(const std::string& path) {
    namespace dll = boost::dll;
    // Unloading runs destructors that drivers and exceptions in flight may still need.
    static auto& libraries = *new std::vector<dll::shared_library>;
    try {
        // Lazy binding would turn a missing symbol into a crash in the middle of a run.
        libraries.emplace_back(path, dll::load_mode::rtld_now | dll::load_mode::rtld_local);
    } catch (const std::system_error& error) {
        throw Refusal{"it cannot be loaded: {}", linker_message(error.what())};
    }
    constexpr const char* entry = "clrunner_plugin_entry";
    if (!libraries.back().has(entry)) {
        throw Refusal{"it is not a clrunner plugin: it does not export {}", entry};
    }
    return libraries.back().get<const clrunner_plugin*()>(entry)();
}

}  // namespace

const LoadedPlugin& load_plugin(const std::string& path) {
    static std::map<std::string, LoadedPlugin> loaded;
    if (const auto earlier = loaded.find(path); earlier != loaded.end()) return earlier->second;
    LoadedPlugin plugin = read_descriptor(entry_of(path));
    plugin.description.kind = PluginFile{path};
    return loaded[path] = std::move(plugin);
}

}  // namespace runner
