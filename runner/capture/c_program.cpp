#include "capture/c_program.hpp"

#include <algorithm>
#include <cmath>

#include "capture/c_text.hpp"
#include "capture/folding.hpp"
#include "capture/names.hpp"
#include "formula/syntax.hpp"
#include "system/host.hpp"
#include "system/output.hpp"
#include "system/secrets.hpp"
#include "text/text.hpp"

#include <fmt/ranges.h>

namespace runner {
namespace {

using watch::Entry;

std::string c_sizes(std::span<const std::size_t> numbers) {
    return fmt::format("(size_t[]){{{}}}", fmt::join(numbers, ", "));
}

std::string c_expectation(const Check& check, const RecordedBuffer& buffer) {
    const auto& [file, title, type, tolerance, field, struct_bytes] = check;
    std::string text = fmt::format(".name = {}, .type = is_{}, .lanes = {}", c_string(title),
                                   type.value().scalar_name(), type.value().lanes);
    for (const auto& [name, error] : {std::pair{"ulps", tolerance.ulps},
                                      {"relative", tolerance.relative},
                                      {"absolute", tolerance.absolute}}) {
        if (error != 0) text += fmt::format(", .{} = {}", name, error);
    }
    if (struct_bytes != 0) {
        text +=
            fmt::format(", .field = {}, .field_offset = {}, .field_length = {}, .struct_bytes = {}",
                        c_string(field.name), field.offset, field.values(), struct_bytes);
    }
    if (buffer.image)
        text +=
            fmt::format(", .width = {}, .height = {}", buffer.image.width, buffer.image.whole()[1]);
    return "(struct expectation){" + text + "}";
}

class ProgramWriter {
public:
    ProgramWriter(const Recording& recording, fs::path folder)
        : recording_{&recording}, folder_{std::move(folder)} {}

    std::string body() {
        for (const auto& [number, buffer] : recording_->buffers)
            declare_memory(buffer_name(number), buffer);
        std::vector<StepText> lines;
        lines.reserve(recording_->commands.size());
        for (const RecordedCommand& command : recording_->commands)
            lines.push_back(command.is_launch() ? launch(command) : transfer(command));
        std::string text =
            declarations_ + "\n" +
            c_lines(fold(lines,
                         [](const std::string& formula) { return as_c(parse_formula({formula})); }),
                    "    ") +
            "    finish();\n";
        if (recording_->unlaunched != 0 && !programs_.contains(recording_->unlaunched))
            text +=
                fmt::format("    CHECK(clReleaseProgram({}));\n", building(recording_->unlaunched));
        return text + "\n" + releases_;
    }

    /// Those beside it that it includes.
    std::set<std::string, std::greater<>> headers{"calls.h"};

private:
    void declare_memory(const std::string& name, const RecordedBuffer& buffer) {
        const std::string flags = c_flags(buffer.flags);
        const std::string first =
            buffer.first.empty() ? "NULL" : data(buffer.name, buffer.type, buffer.first);
        if (buffer.storage == Storage::svm) {
            headers.insert("svm.h");
            declare("char*", name, fmt::format("new_svm({}, {})", flags, buffer.bytes), "free_svm");
        } else if (buffer.image) {
            headers.insert("images.h");
            declare("cl_mem", name,
                    fmt::format("new_image({}, {}, NULL, {})", flags, c_image(buffer.image), first),
                    "clReleaseMemObject");
        } else {
            declare("cl_mem", name,
                    fmt::format("new_buffer({}, {}, {})", flags, buffer.bytes, first),
                    "clReleaseMemObject");
        }
    }
    [[nodiscard]] std::string buffer_name(std::uint64_t number) const {
        return recording_->buffers.at(number).name + "_mem";
    }

    void declare(const char* type, const std::string& name, const std::string& value,
                 const char* release) {
        declarations_ += fmt::format("    {} {} = {};\n", type, name, value);
        releases_.insert(0, fmt::format("    CHECK({}({}));\n", release, name));
    }

    /// A pointer to the file's bytes. Few values stand in the program itself.
    std::string data(const std::string& name, ElementType type, const fs::path& file) {
        constexpr std::uint64_t most_values = 64;
        const std::uint64_t bytes = fs::file_size(file);
        if (bytes <= most_values * type.scalar_bytes()) {
            if (const auto array = c_array(type.scalar, read_data(file))) return *array;
        }
        const auto [entry, fresh] = files_.try_emplace(file);
        if (fresh) {
            entry->second = "data/" + file_names_.fresh(name) + ".bin";
            make_folder(folder_ / "data");
            write_file(folder_ / entry->second, read_data(file), own_file);
        }
        return fmt::format("file({}, {})", c_string(entry->second), bytes);
    }

    [[nodiscard]] std::string building(std::uint64_t number) const {
        constexpr std::array makers{"from_source", "from_module", "from_binary"};
        const RecordedProgram& program = recording_->programs.at(number);
        std::vector<std::string> units;
        units.reserve(program.units.size());
        for (const Unit& unit : program.units) {
            units.push_back(fmt::format("{}({}({}), {})", program.linked ? "compiled" : "built",
                                        makers.at(static_cast<std::size_t>(unit.form)),
                                        c_string(unit.file.string()), c_string(unit.options)));
        }
        if (!program.linked) return units.front();
        return fmt::format("linked({}, (cl_program[]){{{}}}, {})", units.size(), joined(units),
                           c_string(program.link_options));
    }

    const std::string& kernel(const RecordedCommand& launch) {
        const auto [program, unbuilt] = programs_.try_emplace(launch.program);
        if (unbuilt) {
            program->second = names_.fresh(launch.kernel + "_program");
            declare("cl_program", program->second, building(launch.program), "clReleaseProgram");
        }
        const auto [entry, fresh] = kernels_.try_emplace({launch.program, launch.kernel});
        if (fresh) {
            entry->second = names_.fresh(launch.kernel + "_kernel");
            declare("cl_kernel", entry->second,
                    fmt::format("kernel_of({}, {})", program->second, c_string(launch.kernel)),
                    "clReleaseKernel");
        }
        return entry->second;
    }

    /// The buffer, or a sub-buffer if the region is not all of it.
    std::string memory(const Region& region) {
        const auto [buffer, offset, bytes] = region;
        if (bytes == recording_->buffers.at(buffer).bytes) return buffer_name(buffer);
        return object("cl_mem", recording_->buffers.at(buffer).name + "_part",
                      fmt::format("sub_buffer({}, {}, {})", buffer_name(buffer), offset, bytes),
                      "clReleaseMemObject");
    }

    /// The name of a variable that has this value, which is made once.
    std::string object(const char* type, const std::string& name, const std::string& value,
                       const char* release) {
        const auto [entry, fresh] = objects_.try_emplace(value);
        if (fresh) declare(type, entry->second = names_.fresh(name), value, release);
        return entry->second;
    }

    std::string memory(const RecordedArgument& argument) {
        if (argument.passed != watch::Passed::view) return memory(argument.region);
        headers.insert("images.h");
        return object(
            "cl_mem", recording_->buffers.at(argument.region.buffer).name + "_view",
            fmt::format("new_image(0, {}, {}, NULL)",
                        c_image(plain_value<ImageShape>(argument.value)), memory(argument.region)),
            "clReleaseMemObject");
    }

    void set_argument(StepText& line, const RecordedCommand& launch, std::size_t index) {
        const RecordedArgument& argument = launch.arguments[index];
        const std::string opening = fmt::format("({}, {}, ", kernel(launch), index);
        const auto type = element_type_named(recording_->parameter(launch, index).type);

        if (argument.passed == watch::Passed::pointer) {
            line << "set_pointer" << opening << buffer_name(argument.region.buffer) << " + "
                 << std::int64_t{std::stoll(argument.value)};
        } else if (argument.passed == watch::Passed::sampler) {
            headers.insert("images.h");
            line << "SET" << opening << "cl_sampler, "
                 << object("cl_sampler", "sampler",
                           c_sampler(plain_value<SamplerState>(argument.value)),
                           "clReleaseSampler");
        } else if (argument.is_memory()) {
            line << "SET" << opening << "cl_mem, " << memory(argument);
        } else if (argument.passed == watch::Passed::local) {
            line << "set_bytes" << opening << "NULL, "
                 << static_cast<std::int64_t>(argument.region.bytes);
        } else if (const auto text = has_c_literal(type, argument.value)
                                         ? scalar_text(*type, argument.value)
                                         : std::nullopt) {
            line << "SET" << opening << "cl_" << type->name() << ", ";
            if (type->is_float()) line << *text;
            if (!type->is_float()) line << std::int64_t{std::stoll(*text)};
        } else {
            line << "set_bytes" << opening << c_bytes(argument.value);
        }
        line << ");\n";
    }

    StepText launch(const RecordedCommand& command) {
        StepText line;
        for (std::size_t i = 0; i < command.arguments.size(); ++i) set_argument(line, command, i);
        line << "launch(" << kernel(command) << ", " << std::to_string(command.global.size());
        for (const auto* extents : {&command.global, &command.local, &command.offset}) {
            if (extents->empty()) line << ", NULL";
            if (!extents->empty()) line << ", (size_t[]){" << *extents << "}";
        }
        return line << ");";
    }

    std::string box_copy(const RecordedCommand& command, const Box& box) {
        const bool from_image =
            static_cast<bool>(recording_->buffers.at(command.source.buffer).image);
        const bool to_image =
            static_cast<bool>(recording_->buffers.at(command.region.buffer).image);
        const std::string places =
            joined({memory(command.source), memory(command.region), c_sizes(box.from.origin),
                    c_sizes(box.to.origin), c_sizes(box.region)});
        if (from_image) return (to_image ? "copy_image(" : "copy_from_image(") + places + ");";
        if (to_image) return "copy_to_image(" + places + ");";
        return fmt::format("copy_box({}, {});", places,
                           c_sizes(std::array{box.from.pitch[0], box.from.pitch[1], box.to.pitch[0],
                                              box.to.pitch[1]}));
    }

    void add_place(StepText& line, const Region& region) const {
        const bool is_svm = recording_->buffers.at(region.buffer).storage == Storage::svm;
        line << buffer_name(region.buffer) << (is_svm ? " + " : ", ")
             << static_cast<std::int64_t>(region.offset);
    }

    /// Opens the call that does this to the command's kind of memory, with the arguments that say
    /// where.
    void open_call(StepText& line, const RecordedCommand& command,
                   const std::array<const char*, 3>& by_storage) const {
        const RecordedBuffer& buffer = recording_->buffers.at(command.region.buffer);
        line << by_storage.at(static_cast<std::size_t>(buffer.storage)) << "(";
        if (buffer.image) {
            line << buffer_name(command.region.buffer) << ", " << c_sizes(buffer.image.whole());
            if (command.kind != Entry::read) return;
        } else {
            add_place(line, command.region);
        }
        line << ", " << static_cast<std::int64_t>(command.region.bytes);
        if (buffer.storage == Storage::buffer &&
            (command.kind == Entry::read || command.kind == Entry::write))
            line << (command.way == watch::Way::mapping ? ", BY_MAPPING" : ", BY_COPY");
    }

    StepText transfer(const RecordedCommand& command) {
        StepText line;
        const RecordedBuffer& buffer = recording_->buffers.at(command.region.buffer);
        if (command.box) return line << box_copy(command, *command.box);
        if (command.kind == Entry::write) {
            open_call(line, command, {"upload", "upload_image", "copy_svm"});
            return line << ", "
                        << data(buffer.name, fitting_type(buffer.type, command.region),
                                command.file)
                        << ");";
        }
        if (command.kind == Entry::fill) {
            open_call(line, command, {"fill", "", "fill_svm"});
            return line << ", " << c_bytes(command.pattern) << ");";
        }
        if (command.kind == Entry::copy) {
            open_call(line, command, {"copy_from", "", "copy_svm"});
            add_place(line << ", ", command.source);
            return line << ");";
        }
        open_call(line << (command.check ? "check(" : "free("), command,
                  {"download", "download_image", "download_svm"});
        if (!command.check) return line << "));";
        headers.insert("checks.h");
        const Check& check = *command.check;
        return line << "), " << static_cast<std::int64_t>(command.region.bytes) << ",\n      "
                    << data(buffer.name + "_expected",
                            check.struct_bytes == 0 ? check.type.value() : ElementType{Scalar::u8},
                            check.file)
                    << ",\n      " << c_expectation(check, buffer) << ");";
    }

    const Recording* recording_;
    fs::path folder_;
    Names names_;
    Names file_names_;
    std::string declarations_;
    std::string releases_;
    std::map<fs::path, std::string> files_;
    std::map<std::uint64_t, std::string> programs_;
    std::map<std::pair<std::uint64_t, std::string>, std::string> kernels_;
    TextMap objects_;
};

std::string opening(const Device& device) {
    std::string variables;
    for (const auto& [name, value] : device.driver_env) {
        if (!is_secret(name, value))
            variables +=
                fmt::format("{}, {}, ", c_string(name), c_string(without_home_folder(value)));
    }
    return fmt::format(
        "    use_driver(argv, {}, (const char*[]){{{}NULL}});\n    open_device(argc < 2 ? {} : "
        "argv[1]);\n",
        device.driver_name.empty() ? "NULL" : c_string(without_home_folder(device.library)),
        variables, c_string(device.name));
}

}  // namespace

void write_c_program(const Recording& recording, const Device& device, const fs::path& folder) {
    ProgramWriter writer{recording, folder};
    const std::string body = writer.body();
    std::string text = "/* The OpenCL calls of one case; see README.md. */\n";
    for (const std::string& header : writer.headers) text += "#include \"" + header + "\"\n";
    write_file(folder / "reproduce.c",
               fmt::format(
                   "{}\nint main(int argc, char** argv) {{\n{}\n{}    return close_device();\n}}\n",
                   text, opening(device), body),
               own_file);
    writer.headers.insert("Makefile");
    for (const std::string& name : writer.headers)
        write_file(folder / name, read_file(data_folder() / "export" / name), own_file);
}

}  // namespace runner
