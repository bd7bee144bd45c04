#include "watch/objects.hpp"

#include <cstring>
#include <filesystem>
#include <optional>
#include <tuple>

#include "watch/journal.hpp"
#include "watch/recorder.hpp"

namespace watch {
namespace {

using Table = cl_icd_dispatch;

auto locked() {
    return std::scoped_lock{objects().mutex};
}

cl_mem note_buffer(cl_mem made, cl_mem_flags flags, std::size_t bytes, const void* host) {
    if (made == nullptr) return made;
    Region whole{nullptr, 0, bytes};
    {
        const auto lock = locked();
        whole.buffer = std::make_shared<const Buffer>(Buffer{++objects().made, made, bytes, flags});
        objects().handles[made] = {Passed::buffer, whole, ""};
    }
    recorder().made(*whole.buffer, host);
    return made;
}

cl_mem create_sub_buffer(cl_mem whole, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* info, cl_int* code) {
    cl_mem made = real(whole).clCreateSubBuffer(whole, flags, type, info, code);
    if (made == nullptr) return made;
    const auto* part = static_cast<const cl_buffer_region*>(info);
    const Region region = region_of(whole, part->origin, part->size);
    const auto lock = locked();
    objects().handles[made] = region.buffer ? BoundArgument{Passed::part, region, ""}
                                            : BoundArgument{.text = "shared memory"};
    return made;
}

/// Watches a function that makes something which a workload has no word for.
template <auto Function, const char* const& What>
void watch_unsupported(Table& table) {
    replace(table.*Function, [](cl_context context, auto... rest) {
        auto* made = (real(context).*Function)(context, rest...);
        const auto lock = locked();
        if (made != nullptr) objects().handles[made] = {.text = What};
        return made;
    });
}

constexpr const char* an_image = "an image";
constexpr const char* a_sampler = "a sampler";
constexpr const char* a_pipe = "a pipe";
constexpr const char* of_opengl = "OpenGL's memory";

cl_program note_program(cl_program made, Form form, std::string contents) {
    const auto lock = locked();
    if (made != nullptr) objects().programs[made] = {form, std::move(contents), {}, 0, ""};
    return made;
}

cl_program create_from_source(cl_context context, cl_uint count, const char** strings,
                              const std::size_t* lengths, cl_int* code) {
    cl_program made =
        real(context).clCreateProgramWithSource(context, count, strings, lengths, code);
    std::string text;
    for (cl_uint i = 0; made != nullptr && i < count; ++i) {
        const bool counted = lengths != nullptr && lengths[i] != 0;
        text.append(strings[i],
                    counted ? strnlen(strings[i], lengths[i]) : std::strlen(strings[i]));
    }
    return note_program(made, Form::source, std::move(text));
}

cl_program create_from_binary(cl_context context, cl_uint count, const cl_device_id* devices,
                              const std::size_t* lengths, const unsigned char** binaries,
                              cl_int* states, cl_int* code) {
    cl_program made = real(context).clCreateProgramWithBinary(context, count, devices, lengths,
                                                              binaries, states, code);
    if (made == nullptr) return made;
    return note_program(made, Form::binary, {binaries[0], binaries[0] + lengths[0]});
}

using CreateFromModule = cl_program (*)(cl_context, const void*, std::size_t, cl_int*);

cl_program from_module(CreateFromModule create, cl_context context, const void* module,
                       std::size_t bytes, cl_int* code) {
    cl_program made = create(context, module, bytes, code);
    if (made == nullptr) return made;
    return note_program(made, Form::module, {static_cast<const char*>(module), bytes});
}

void* find_extension(cl_platform_id platform, const char* name) {
    void* found = real(platform).clGetExtensionFunctionAddressForPlatform(platform, name);
    if (found == nullptr || std::string_view{name} != "clCreateProgramWithILKHR") return found;
    static auto* const by_driver = new std::map<const Table*, CreateFromModule>;
    const auto lock = locked();
    (*by_driver)[&real(platform)] = reinterpret_cast<CreateFromModule>(found);
    const CreateFromModule watched = [](cl_context context, auto... rest) {
        const auto create = (locked(), by_driver->at(&real(context)));
        return from_module(create, context, rest...);
    };
    return reinterpret_cast<void*>(watched);
}

/// A worker names its folders by descriptors, which mean nothing once it has gone.
std::string lasting_options(const char* given) {
    std::string options = given == nullptr ? "" : given;
    for (std::size_t at = 0; (at = options.find("-I/proc/self/fd/", at)) != std::string::npos;) {
        at += 2;
        const std::size_t length = options.find(' ', at) - at;
        std::error_code gone;
        const auto folder = std::filesystem::read_symlink(options.substr(at, length), gone);
        options.replace(at, length, '"' + folder.string() + '"');
    }
    return options;
}

/// Before the driver is called, since that may crash.
void note_unit(cl_program handle, const char* options, bool is_whole, cl_uint header_count = 0,
               const cl_program* headers = nullptr, const char** names = nullptr) {
    const auto lock = locked();
    const auto found = objects().programs.find(handle);
    if (found == objects().programs.end()) return;
    Program& program = found->second;
    std::error_code gone;
    program.units = {++objects().made};
    Line unit{Entry::unit,
              program.units.front(),
              program.form,
              journal().store(program.contents),
              lasting_options(options),
              std::filesystem::current_path(gone).string()};
    for (cl_uint i = 0; i < header_count && headers != nullptr && names != nullptr; ++i)
        unit.add(names[i], journal().store(objects().programs[headers[i]].contents));
    journal().add(unit);
    if (!is_whole) return;
    program.number = ++objects().made;
    journal().add(Line{Entry::program, program.number, false, "", program.units.front()});
}

using Notify = void (*)(cl_program, void*);

cl_program link_program(cl_context context, cl_uint device_count, const cl_device_id* devices,
                        const char* options, cl_uint count, const cl_program* inputs, Notify notify,
                        void* data, cl_int* code) {
    Program whole{Form::source, "", {}, 0, ""};
    {
        const auto lock = locked();
        Line line{Entry::program, whole.number = ++objects().made, true, lasting_options(options)};
        for (cl_uint i = 0; i < count && inputs != nullptr; ++i) {
            const Program& input = objects().programs[inputs[i]];
            if (input.form != Form::source)
                whole.unsupported = "its program is linked from binaries";
            for (const std::uint64_t unit : input.units) line.add(whole.units.emplace_back(unit));
        }
        journal().add(line);
    }
    cl_program made = real(context).clLinkProgram(context, device_count, devices, options, count,
                                                  inputs, notify, data, code);
    const auto lock = locked();
    if (made != nullptr) objects().programs[made] = std::move(whole);
    return made;
}

void note_kernel(cl_kernel made, cl_program from, std::string name) {
    const auto lock = locked();
    const Program& program = objects().programs[from];
    objects().kernels[made] = {
        std::move(name),
        program.number,
        program.number == 0 ? "its program is known only as a binary" : program.unsupported,
        program.form == Form::binary,
        {}};
}

cl_int create_kernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
    cl_uint made = 0;
    const cl_int code = real(program).clCreateKernelsInProgram(program, room, kernels, &made);
    if (code != CL_SUCCESS) return code;
    if (count != nullptr) *count = made;
    for (cl_uint i = 0; kernels != nullptr && i < made; ++i) {
        note_kernel(kernels[i], program,
                    text_info(real(program).clGetKernelInfo, kernels[i], CL_KERNEL_FUNCTION_NAME));
    }
    return code;
}

/// With the lock held.
BoundArgument& argument_of(cl_kernel kernel, cl_uint index) {
    std::vector<BoundArgument>& arguments = objects().kernels[kernel].arguments;
    if (arguments.size() <= index) arguments.resize(index + 1);
    return arguments[index];
}

cl_int set_argument(cl_kernel kernel, cl_uint index, std::size_t bytes, const void* value) {
    const cl_int code = real(kernel).clSetKernelArg(kernel, index, bytes, value);
    if (code != CL_SUCCESS) return code;
    const void* handle = nullptr;
    if (value != nullptr && bytes == sizeof(handle))
        std::memcpy(static_cast<void*>(&handle), value, bytes);
    const auto lock = locked();
    BoundArgument& argument = argument_of(kernel, index);
    if (const auto known = objects().handles.find(handle); known != objects().handles.end()) {
        argument = known->second;
    } else if (value == nullptr) {
        // Member by member, since GCC 12 wrongly finds a braced temporary uninitialised.
        argument.passed = Passed::local;
        argument.region = {nullptr, 0, bytes};
        argument.text.clear();
    } else {
        argument.passed = Passed::value;
        argument.region = {};
        argument.text.assign(static_cast<const char*>(value), bytes);
    }
    return code;
}

void watch_memory(Table& table) {
    replace(table.clCreateBuffer, [](auto context, auto flags, auto bytes, auto host, auto code) {
        return note_buffer(real(context).clCreateBuffer(context, flags, bytes, host, code), flags,
                           bytes, host);
    });
    replace(table.clCreateSubBuffer, create_sub_buffer);
    watch_unsupported<&Table::clCreateImage, an_image>(table);
    watch_unsupported<&Table::clCreateImage2D, an_image>(table);
    watch_unsupported<&Table::clCreateImage3D, an_image>(table);
    watch_unsupported<&Table::clCreateSampler, a_sampler>(table);
    watch_unsupported<&Table::clCreateFromGLBuffer, of_opengl>(table);
    watch_unsupported<&Table::clCreateFromGLTexture, of_opengl>(table);
}

void watch_programs(Table& table) {
    replace(table.clCreateProgramWithSource, create_from_source);
    replace(table.clCreateProgramWithBinary, create_from_binary);
    replace(table.clGetExtensionFunctionAddressForPlatform, find_extension);
    replace(table.clBuildProgram,
            [](auto program, auto count, auto devices, auto options, auto... rest) {
                note_unit(program, options, true);
                return real(program).clBuildProgram(program, count, devices, options, rest...);
            });
    replace(table.clCompileProgram, [](auto program, auto count, auto devices, auto options,
                                       auto header_count, auto headers, auto names, auto... rest) {
        note_unit(program, options, false, header_count, headers, names);
        return real(program).clCompileProgram(program, count, devices, options, header_count,
                                              headers, names, rest...);
    });
    replace(table.clLinkProgram, link_program);
    replace(table.clCreateKernel, [](auto program, auto name, auto code) {
        cl_kernel made = real(program).clCreateKernel(program, name, code);
        if (made != nullptr) note_kernel(made, program, name);
        return made;
    });
    replace(table.clCreateKernelsInProgram, create_kernels);
    replace(table.clSetKernelArg, set_argument);
}

void watch_user_events(Table& table) {
    replace(table.clCreateUserEvent, [](auto context, auto code) {
        cl_event made = real(context).clCreateUserEvent(context, code);
        const auto lock = locked();
        if (made != nullptr) objects().open_user_events.insert(made);
        return made;
    });
    replace(table.clSetUserEventStatus, [](auto event, auto status) {
        (locked(), objects().open_user_events.erase(event));
        return real(event).clSetUserEventStatus(event, status);
    });
}

void watch_version_2_0(Table& table) {
    watch_unsupported<&Table::clCreatePipe, a_pipe>(table);
    watch_unsupported<&Table::clCreateSamplerWithProperties, a_sampler>(table);
    replace(table.clSetKernelArgSVMPointer, [](auto kernel, auto index, auto pointer) {
        const cl_int code = real(kernel).clSetKernelArgSVMPointer(kernel, index, pointer);
        const auto lock = locked();
        if (code == CL_SUCCESS) argument_of(kernel, index) = {.text = "SVM"};
        return code;
    });
    replace(table.clSetKernelExecInfo, [](auto kernel, auto... rest) {
        (locked(), objects().kernels[kernel].unsupported = "it may reach SVM");
        return real(kernel).clSetKernelExecInfo(kernel, rest...);
    });
}

void watch_later_versions(Table& table, int version) {
    replace(table.clCreateProgramWithIL, [](auto context, auto... rest) {
        return from_module(real(context).clCreateProgramWithIL, context, rest...);
    });
    replace(table.clCloneKernel, [](auto kernel, auto code) {
        cl_kernel made = real(kernel).clCloneKernel(kernel, code);
        const auto lock = locked();
        if (made != nullptr) objects().kernels[made] = objects().kernels[kernel];
        return made;
    });
    if (version < 220) return;
    replace(table.clSetProgramSpecializationConstant, [](auto program, auto... rest) {
        (locked(), objects().programs[program].unsupported = "its module is specialised");
        return real(program).clSetProgramSpecializationConstant(program, rest...);
    });
    if (version < 300) return;
    watch_unsupported<&Table::clCreateImageWithProperties, an_image>(table);
    replace(table.clCreateBufferWithProperties,
            [](auto context, auto properties, auto flags, auto bytes, auto host, auto code) {
                return note_buffer(real(context).clCreateBufferWithProperties(
                                       context, properties, flags, bytes, host, code),
                                   flags, bytes, host);
            });
}

}  // namespace

Objects& objects() {
    static auto* const only = new Objects;
    return *only;
}

Region region_of(cl_mem memory, std::size_t offset, std::size_t bytes) {
    const auto lock = locked();
    const auto found = objects().handles.find(memory);
    if (found == objects().handles.end()) return {};
    const Region& whole = found->second.region;
    if (offset > whole.bytes || bytes > whole.bytes - offset || bytes == 0) return {};
    return {whole.buffer, whole.offset + offset, bytes};
}

bool a_user_event_is_open() {
    const auto lock = locked();
    return !objects().open_user_events.empty();
}

void watch_objects(cl_icd_dispatch& table, int version) {
    watch_memory(table);
    watch_programs(table);
    watch_user_events(table);
    if (version >= 200) watch_version_2_0(table);
    if (version >= 210) watch_later_versions(table, version);
}

}  // namespace watch
