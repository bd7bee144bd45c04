#include "capture/c_program.hpp"

#include <algorithm>
#include <cmath>

#include "capture/folding.hpp"
#include "capture/names.hpp"
#include "formula/syntax.hpp"
#include "system/host.hpp"
#include "system/output.hpp"
#include "system/secrets.hpp"
#include "text/text.hpp"

namespace runner {
namespace {

using watch::Entry;

std::string c_string(std::string_view text) {
    std::string literal = "\"";
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (code < ' ' || code > '~') {
            literal += fmt::format("\\{:03o}", code);
            continue;
        }
        // Two question marks would begin a trigraph.
        if (letter == '"' || letter == '\\' || letter == '?') literal += '\\';
        literal += letter;
    }
    return literal + '"';
}

std::string c_bytes(std::string_view bytes) {
    std::string literal;
    for (const char byte : bytes)
        literal += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    return fmt::format("\"{}\", {}", literal, bytes.size());
}

std::string c_flags(std::uint64_t flags) {
    constexpr std::array names{"READ_WRITE",   "WRITE_ONLY",     "READ_ONLY",
                               "USE_HOST_PTR", "ALLOC_HOST_PTR", "COPY_HOST_PTR"};
    std::vector<std::string> set;
    for (std::size_t bit = 0; bit < names.size(); ++bit) {
        if ((flags >> bit & 1U) != 0) set.push_back(std::string{"CL_MEM_"} + names.at(bit));
    }
    return set.empty() ? "0" : joined(set, " | ");
}

std::string c_lines(const std::vector<Folded>& steps, const std::string& indent) {
    std::string text;
    for (const Folded& step : steps) {
        if (step.passes == 0) {
            text += indent + replaced(step.line, "\n", "\n" + indent) + "\n";
            continue;
        }
        text += fmt::format(
            "{0}for (cl_long {1} = 0; {1} < {2}; ++{1}) {{\n{3}{0}}}\n", indent,
            step.variable.empty() ? fmt::format("pass{}", indent.size() / 4) : step.variable,
            step.passes, c_lines(step.body, indent + "    "));
    }
    return text;
}

class ProgramWriter {
public:
    ProgramWriter(const Recording& recording, fs::path folder)
        : recording_{&recording}, folder_{std::move(folder)} {}

    std::string body() {
        for (const auto& [number, buffer] : recording_->buffers) {
            declare("cl_mem", buffer_name(number),
                    fmt::format("new_buffer({}, {}, {})", c_flags(buffer.flags), buffer.bytes,
                                buffer.first.empty() ? "NULL" : data(buffer.name, buffer.first)),
                    "clReleaseMemObject");
        }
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

private:
    [[nodiscard]] std::string buffer_name(std::uint64_t number) const {
        return recording_->buffers.at(number).name + "_mem";
    }

    void declare(const char* type, const std::string& name, const std::string& value,
                 const char* release) {
        declarations_ += fmt::format("    {} {} = {};\n", type, name, value);
        releases_.insert(0, fmt::format("    CHECK({}({}));\n", release, name));
    }

    std::string data(const std::string& name, const fs::path& file) {
        const auto [entry, fresh] = files_.try_emplace(file);
        if (fresh) {
            entry->second = "data/" + file_names_.fresh(name) + ".bin";
            make_folder(folder_ / "data");
            write_file(folder_ / entry->second, read_data(file), own_file);
        }
        return c_string(entry->second);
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

    std::string memory(const RecordedArgument& argument) {
        const auto [buffer, offset, bytes] = argument.region;
        if (argument.passed == watch::Passed::buffer) return buffer_name(buffer);
        const auto [entry, fresh] = parts_.try_emplace(argument.region);
        if (fresh) {
            entry->second = names_.fresh(recording_->buffers.at(buffer).name + "_part");
            declare("cl_mem", entry->second,
                    fmt::format("sub_buffer({}, {}, {})", buffer_name(buffer), offset, bytes),
                    "clReleaseMemObject");
        }
        return entry->second;
    }

    void set_argument(StepText& line, const RecordedCommand& launch, std::size_t index) {
        const RecordedArgument& argument = launch.arguments[index];
        const std::string opening = fmt::format("({}, {}, ", kernel(launch), index);
        const auto type = element_type_named(recording_->parameter(launch, index).type);

        if (argument.is_memory()) {
            line << "SET" << opening << "cl_mem, " << memory(argument);
        } else if (argument.passed == watch::Passed::local) {
            line << "set_bytes" << opening << "NULL, "
                 << static_cast<std::int64_t>(argument.region.bytes);
        } else if (const auto text = is_plain(type, argument.value)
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

    /// Whether C has a plain literal for the value.
    static bool is_plain(const std::optional<ElementType>& type, const std::string& value) {
        if (!type || type->lanes != 1 || type->scalar == Scalar::f16 ||
            type->bytes() != value.size())
            return false;
        const double number = type->load(reinterpret_cast<const std::byte*>(value.data()));
        return std::abs(number) < 0x1p52 && (number != 0 || !std::signbit(number));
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

    StepText transfer(const RecordedCommand& command) {
        StepText line;
        const auto place = [&](const Region& region) -> StepText& {
            return line << buffer_name(region.buffer) << ", "
                        << static_cast<std::int64_t>(region.offset) << ", ";
        };
        const auto call = [&](const char* function) -> StepText& {
            line << function << "(";
            return place(command.region) << static_cast<std::int64_t>(command.region.bytes) << ", ";
        };
        const std::string& name = recording_->buffers.at(command.region.buffer).name;
        const char* way = command.way == watch::Way::mapping ? "BY_MAPPING" : "BY_COPY";
        if (command.kind == Entry::write)
            return call("upload") << way << ", " << data(name, command.file) << ");";
        if (command.kind == Entry::fill) return call("fill") << c_bytes(command.pattern) << ");";
        if (command.kind == Entry::copy) {
            return call("copy_from") << buffer_name(command.source.buffer) << ", "
                                     << static_cast<std::int64_t>(command.source.offset) << ");";
        }
        if (!command.check) {
            line << "free(";
            return call("download") << way << "));";
        }
        const auto& [file, title, type, tolerance, field, struct_bytes] = *command.check;
        const std::string of_field = struct_bytes == 0
                                         ? "NULL, 0, 0, 0"
                                         : fmt::format("{}, {}, {}, {}", c_string(field.name),
                                                       field.offset, field.values(), struct_bytes);
        return call("check") << fmt::format(
                   "{}, {},\n      (struct expectation){{{}, is_{}, {}, {:.17g}, {:.17g}, "
                   "{:.17g}, {}}});",
                   way, data(name + "_expected", file), c_string(title), type->scalar_name(),
                   type->lanes, tolerance.ulps, tolerance.relative, tolerance.absolute, of_field);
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
    std::map<Region, std::string> parts_;
};

std::string opening(const Device& device) {
    std::string text;
    for (const auto& [name, value] : device.driver_env) {
        if (!is_secret(name, value))
            text += fmt::format("        setenv({}, {}, 0);\n", c_string(name), c_string(value));
    }
    if (!device.driver_name.empty())
        text += fmt::format("        use_driver({});\n", c_string(device.library));
    if (!text.empty()) text = "    if (argc < 2) {\n" + text + "    }\n";
    return text + fmt::format("    open_device(argc < 2 ? {} : argv[1]);\n", c_string(device.name));
}

}  // namespace

void write_c_program(const Recording& recording, const Device& device, const fs::path& folder) {
    const fs::path shipped = data_folder() / "export";
    const std::string text = read_file(shipped / "reproduce.c");
    const std::size_t start = text.find("    open_device(argc");
    write_file(folder / "reproduce.c",
               text.substr(0, start) + opening(device) + "\n" +
                   ProgramWriter{recording, folder}.body() +
                   text.substr(text.find('\n', start) + 1),
               own_file);
    write_file(folder / "Makefile", read_file(shipped / "Makefile"), own_file);
}

}  // namespace runner
