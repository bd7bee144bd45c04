// A plugin's data files, by the names of its parameters.
#pragma once

#include "described/npy.hpp"
#include "model/task.hpp"
#include "system/output.hpp"

#include <map>

namespace runner {

class PluginFiles {
public:
    PluginFiles(const Workload& plugin, const Task& task);

    /// For an input from a pipe, that of its copy. Null if the parameter is no input that is given.
    [[nodiscard]] const std::string* input_path(const std::string& parameter) const;
    /// `type` may be null.
    std::uint64_t input_bytes(const std::string& parameter, const char* type);
    void read(const std::string& parameter, std::uint64_t offset, std::span<std::byte> to);
    /// A plugin that reads a .npy file by its path would take the header for values.
    void refuse_unread_arrays() const;
    /// With inputs called what the user called them.
    [[nodiscard]] std::string in_the_users_words(std::string message) const;

    struct Rows {
        const char* type;
        std::uint64_t width;
        std::uint64_t in_file;
        std::uint64_t first;
        std::uint64_t count;
        const void* values;
    };

    void allow_writing() { may_write_ = true; }
    void write(const std::string& parameter, const Rows& rows);
    void refuse_unfinished_outputs() const;

private:
    struct Input {
        std::string asked;
        std::string path;
        std::optional<DataFile> data{};
    };

    struct Output {
        std::string path;
        std::unique_ptr<OutputFile> file{};
        std::uint64_t rows = 0;
        std::uint64_t rows_written = 0;
    };

    Input& input(const std::string& parameter);

    std::map<std::string, Input> inputs_;
    std::map<std::string, Output> outputs_;
    bool may_write_ = false;
};

}  // namespace runner
