#include "config/data_files.hpp"

#include "model/error.hpp"
#include "system/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <map>
#include <set>

namespace runner {
namespace {

/// The same for all names and links of one file, whether or not it exists yet.
std::string file_identity(const std::string& path) {
    struct stat facts{};
    if (stat(path.c_str(), &facts) != 0) return resolved_path(path);
    return fmt::format("{}:{}", facts.st_dev, facts.st_ino);
}

std::set<std::string> files_read(const Case& which) {
    const std::vector<std::string> inputs = data_inputs(which);
    std::set<std::string> files{inputs.begin(), inputs.end()};
    const Plugin& plugin = *which.job->plugin;
    files.insert({plugin.path, which.axes.text("kernel")});
    if (plugin.description) {
        files.insert(plugin.description->source);
        for_each_launch(*plugin.description,
                        [&](const StepSpec& step) { files.insert(step.source); });
    }
    files.erase("");
    return files;
}

std::vector<std::string> files_written(const Case& which) {
    std::vector<std::string> files = file_params(which, ParameterType::output);
    if (const auto& description = which.job->plugin->description) {
        for (const BufferSpec& buffer : description->buffers) {
            if (!buffer.save.empty()) files.push_back(buffer.save);
        }
    }
    return files;
}

}  // namespace

void check_input(const std::string& path) {
    struct stat facts{};
    if (stat(path.c_str(), &facts) != 0) {
        throw Refusal{"cannot read the input {}: {}", path, system_error_text()};
    }
    if (S_ISDIR(facts.st_mode)) throw Refusal{"the input {} is a folder, not a file", path};
    if (!S_ISREG(facts.st_mode)) {
        throw Refusal{"the input {} is a pipe or device; each case must read it afresh", path};
    }
    const std::string start = read_file_start(path, 6);
    if (start.empty()) throw Refusal{"the input {} is empty", path};
    if (start == "\x93NUMPY") {
        throw Refusal{"the input {} is a NumPy .npy file; write raw values with array.tofile()",
                      path};
    }
}

void check_output(const std::string& path) {
    struct stat facts{};
    if (stat(path.c_str(), &facts) == 0 && !S_ISREG(facts.st_mode)) {
        throw Refusal{"the output {} is {}, not a file", path,
                      S_ISDIR(facts.st_mode) ? "a folder" : "a pipe or device"};
    }
    const std::string folder = resolved_path(path).parent_path() / "";
    if (access(folder.c_str(), W_OK) != 0) {
        throw Refusal{"cannot write the output {} into {}: {}", path, folder, system_error_text()};
    }
}

void check_outputs_apart(const std::vector<Case>& cases, const std::vector<std::string>& configs) {
    std::set<std::string> read{configs.begin(), configs.end()};
    std::map<std::string, std::pair<const Case*, std::string>> written;
    for (const Case& which : cases) {
        read.merge(files_read(which));
        for (const std::string& path : files_written(which)) {
            const auto [other, fresh] = written.try_emplace(file_identity(path), &which, path);
            if (fresh) continue;
            if (other->second.first == &which)
                throw Refusal{"{}: the output {} is named twice", which.job->place, path};
            throw Refusal{
                "{}: the output {} is shared by two cases, {} and {}; narrow the job to one case",
                which.job->place, path, other->second.first->id, which.id};
        }
    }
    for (const std::string& path : read) {
        if (const auto clash = written.find(file_identity(path)); clash != written.end()) {
            const auto& [writer, output] = clash->second;
            throw Refusal{"{}: the output {} would replace {}, which is an input of this run",
                          writer->job->place, output, path};
        }
    }
}

}  // namespace runner
