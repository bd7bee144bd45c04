#include "config/data_files.hpp"

#include "model/failure.hpp"
#include "programs/edits.hpp"
#include "system/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>
#include <set>

namespace runner {
namespace {

std::set<std::string> files_read(const Case& test_case) {
    const std::vector<std::string> inputs = data_inputs(test_case);
    std::set<std::string> files{inputs.begin(), inputs.end()};
    const Workload& workload = *test_case.job->workload;
    files.insert({workload.plugin_path(), test_case.axes.text("kernel"),
                  test_case.job->settings.text("expectations")});
    if (workload.description()) {
        files.insert(workload.description()->source);
        for (const auto* steps :
             {&workload.description()->steps, &workload.description()->reference}) {
            for_each_launch(*steps, [&](const step::Launch& launch) {
                files.insert(launch.source);
                for (const LinkedSource& linked : launch.link) files.insert(linked.source);
            });
        }
    }
    const Edits edits{test_case.axes.text("edits")};
    files.insert(edits.files().begin(), edits.files().end());
    files.erase("");
    return files;
}

std::vector<std::string> files_written(const Case& test_case) {
    std::vector<std::string> files = file_params(test_case, ParameterType::output);
    if (const Description* description = test_case.job->workload->description()) {
        for (const BufferSpec& buffer : description->buffers) {
            if (!buffer.save.empty()) files.push_back(buffer.save);
        }
    }
    return files;
}

/// In a file without a name, so that nothing is left behind.
Descriptor copy_of_pipe(const std::string& path) {
    const fs::path folder = fs::temp_directory_path();
    std::string name = folder / "clrunner-XXXXXX";
    Descriptor copy{mkostemp(name.data(), O_CLOEXEC)};
    if (copy) unlink(name.c_str());
    const Descriptor pipe = open_file(path, O_RDONLY);
    std::vector<char> piece(1U << 20U);
    while (const ssize_t got = read(pipe.get(), piece.data(), piece.size())) {
        if (got < 0 || !write_all(copy.get(), {piece.data(), static_cast<std::size_t>(got)}))
            throw Refusal{"cannot copy the input {} into {}: {}", path, folder.string(),
                          system_error_text()};
    }
    return copy;
}

}  // namespace

void check_input(const std::string& path) {
    struct stat facts{};
    if (stat(path.c_str(), &facts) != 0) {
        throw Refusal{"cannot read the input {}: {}", path, system_error_text()};
    }
    if (S_ISDIR(facts.st_mode)) throw Refusal{"the input {} is a folder, not a file", path};
    if (S_ISCHR(facts.st_mode) || S_ISBLK(facts.st_mode))
        throw Refusal{"the input {} is a device, not a file or a pipe", path};
    if (read_file_start(lasting_input(path), 1).empty())
        throw Refusal{"the input {} is empty", path};
}

std::string lasting_input(const std::string& path) {
    // A worker has another standard input, even where the runner's is a file.
    const bool is_ours =
        path == "/dev/stdin" || path.starts_with(fmt::format("/proc/{}/", getpid()));
    if (is_file(path)) return is_ours ? resolved_path(path).string() : path;
    static std::map<std::string, Descriptor> copies;
    const auto [copy, fresh] = copies.try_emplace(file_identity(path));
    if (fresh) copy->second = copy_of_pipe(path);
    return fmt::format("/proc/{}/fd/{}", getpid(), copy->second.get());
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
    for (const Case& test_case : cases) {
        read.merge(files_read(test_case));
        for (const std::string& path : files_written(test_case)) {
            const auto [other, fresh] = written.try_emplace(file_identity(path), &test_case, path);
            if (fresh) continue;
            if (other->second.first == &test_case)
                throw Refusal{"{}: the output {} is named twice", test_case.job->place, path};
            throw Refusal{
                "{}: the output {} is shared by two cases, {} and {}; narrow the job to one case",
                test_case.job->place, path, other->second.first->id, test_case.id};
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
