#include "worker/plugin_files.hpp"

#include "model/failure.hpp"
#include "text/text.hpp"

namespace runner {
namespace {

Scalar scalar_named(const char* name) {
    const std::optional<ElementType> type = element_type_named(name == nullptr ? "" : name);
    if (!type || type->lanes != 1)
        throw CaseFailure{Status::error, "the plugin names no scalar type for a file"};
    return type->scalar;
}

}  // namespace

PluginFiles::PluginFiles(const Workload& plugin, const Task& task) {
    for (const Parameter& parameter : plugin.parameters) {
        const std::string path =
            task.params.contains(parameter.name) ? to_text(task.params.at(parameter.name)) : "";
        if (parameter.type == ParameterType::output) outputs_[parameter.name].path = path;
        if (parameter.type == ParameterType::input && !path.empty())
            inputs_[parameter.name] = {path, task.inputs.at(path)};
    }
}

const std::string* PluginFiles::input_path(const std::string& parameter) const {
    return inputs_.contains(parameter) ? &inputs_.at(parameter).path : nullptr;
}

PluginFiles::Input& PluginFiles::input(const std::string& parameter) {
    if (!inputs_.contains(parameter))
        throw CaseFailure{Status::error, "the plugin reads the file {}, which is not given",
                          parameter};
    Input& found = inputs_.at(parameter);
    if (!found.data) found.data = inspect_byte_file(found.path);
    return found;
}

std::uint64_t PluginFiles::input_bytes(const std::string& parameter, const char* type) {
    const Input& found = input(parameter);
    if (type != nullptr) inspect_data_file(found.path, scalar_named(type));
    if (found.data.value().values == 0) throw Refusal{"{} holds no values", found.path};
    return found.data.value().values;
}

void PluginFiles::read(const std::string& parameter, std::uint64_t offset,
                       std::span<std::byte> to) {
    const Input& found = input(parameter);
    read_values(found.path, found.data.value(), offset, to);
}

void PluginFiles::refuse_unread_arrays() const {
    for (const auto& [parameter, found] : inputs_) {
        if (found.data || inspect_byte_file(found.path).offset == 0) continue;
        throw CaseFailure{Status::error,
                          "the input {} is a NumPy .npy file, and the plugin reads "
                          "only raw values; write those with array.tofile()",
                          found.asked};
    }
}

std::string PluginFiles::in_the_users_words(std::string message) const {
    for (const auto& [parameter, found] : inputs_)
        message = replaced(message, found.path, found.asked);
    return message;
}

void PluginFiles::write(const std::string& parameter, const Rows& rows) {
    if (!may_write_ || !outputs_.contains(parameter))
        throw CaseFailure{Status::error, "only save() may write a file, and only an output file"};
    Output& output = outputs_.at(parameter);
    if (output.path.empty()) return;
    if (rows.first > rows.in_file || rows.count > rows.in_file - rows.first)
        throw CaseFailure{Status::error, "the plugin writes past the end of {}", output.path};
    const Scalar scalar = scalar_named(rows.type);
    const std::string header = data_file_header(output.path, scalar, rows.in_file, rows.width);
    if (!output.file) {
        output = {output.path, std::make_unique<OutputFile>(output.path), rows.in_file};
        output.file->write_at(0, header);
    }
    const std::uint64_t row_bytes = rows.width * ElementType{scalar}.bytes();
    output.file->write_at(header.size() + rows.first * row_bytes,
                          {static_cast<const char*>(rows.values), rows.count * row_bytes});
    output.rows_written += rows.count;
    if (output.rows_written == output.rows) std::exchange(output.file, nullptr)->commit();
}

void PluginFiles::refuse_unfinished_outputs() const {
    for (const auto& [parameter, output] : outputs_) {
        if (output.file)
            throw CaseFailure{Status::error, "the plugin wrote {} of the {} rows of {}",
                              output.rows_written, output.rows, output.path};
    }
}

}  // namespace runner
