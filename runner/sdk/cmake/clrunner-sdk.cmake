# Builds plugins: the library, and beside it NAME.kernels with the kernels and their SPIR-V modules.
include_guard(GLOBAL)
cmake_policy(VERSION 3.25)

option(CLRUNNER_SPIRV "Compile kernels to SPIR-V where the tools are installed" ON)

function(clrunner_define_sdk headers spirv_tool)
    if(TARGET clrunner::sdk)
        return()
    endif()
    find_package(OpenCL REQUIRED GLOBAL)
    find_package(Threads REQUIRED GLOBAL)
    add_library(clrunner_sdk INTERFACE)
    add_library(clrunner::sdk ALIAS clrunner_sdk)
    target_include_directories(clrunner_sdk INTERFACE "${headers}")
    target_link_libraries(clrunner_sdk INTERFACE OpenCL::OpenCL Threads::Threads)

    set(missing "it was configured with CLRUNNER_SPIRV=OFF")
    if(CLRUNNER_SPIRV)
        execute_process(COMMAND "${spirv_tool}" tools RESULT_VARIABLE result
                        ERROR_VARIABLE missing ERROR_STRIP_TRAILING_WHITESPACE)
        if(NOT result EQUAL 0)
            string(APPEND missing ", and configure and build again")
            message(STATUS "clrunner: no SPIR-V modules: ${missing}")
        endif()
    endif()
    set_target_properties(clrunner_sdk PROPERTIES
                          CLRUNNER_SPIRV_TOOL "${spirv_tool}" CLRUNNER_SPIRV_MISSING "${missing}")
endfunction()

# "A=1,2;B=3" gives "A=1 B=3;A=2 B=3". No axes give the one set "-".
function(_clrunner_define_sets result)
    set(sets "-")
    foreach(axis IN LISTS ARGN)
        if(NOT axis MATCHES "^([A-Za-z_][A-Za-z0-9_]*)(=[A-Za-z0-9_.,-]+)?$")
            message(FATAL_ERROR "clrunner_add_plugin: '${axis}' is not NAME, NAME=VALUE or NAME=A,B")
        endif()
        string(REPLACE "," ";${CMAKE_MATCH_1}=" values "${axis}")
        set(longer)
        foreach(shorter IN LISTS sets)
            foreach(value IN LISTS values)
                list(APPEND longer "${shorter} ${value}")
            endforeach()
        endforeach()
        set(sets "${longer}")
    endforeach()
    set(${result} "${sets}" PARENT_SCOPE)
endfunction()

# Sets `file` and `defines` from an entry of KERNELS or INCLUDES, such as "file.cl A=1,2 B".
function(_clrunner_split_entry entry)
    cmake_path(ABSOLUTE_PATH entry OUTPUT_VARIABLE whole)
    set(file "${entry}")
    set(defines)
    if(NOT EXISTS "${whole}" AND entry MATCHES "( [A-Za-z0-9_]+(=[^ ]*)?)+$")
        separate_arguments(defines UNIX_COMMAND "${CMAKE_MATCH_0}")
        string(REGEX REPLACE "( [A-Za-z0-9_]+(=[^ ]*)?)+$" "" file "${entry}")
    endif()
    set(file "${file}" PARENT_SCOPE)
    set(defines "${defines}" PARENT_SCOPE)
endfunction()

# Appends to `copies` the file, or all files of the folder, as copied into `folder`, and to `origins`
# a line on where each came from.
function(_clrunner_copy_kernel path folder)
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    cmake_path(GET path PARENT_PATH parent)
    set(files "${path}")
    if(IS_DIRECTORY "${path}")
        file(GLOB_RECURSE files CONFIGURE_DEPENDS "${path}/*")
    elseif(NOT EXISTS "${path}")
        message(FATAL_ERROR "clrunner_add_plugin: there is no kernel file ${path}")
    endif()
    foreach(file IN LISTS files)
        cmake_path(RELATIVE_PATH file BASE_DIRECTORY "${parent}" OUTPUT_VARIABLE name)
        # A file may be listed again, with other defines.
        string(FIND "${origins}" "${name}\t${file}\n" listed)
        if(listed GREATER -1)
            continue()
        endif()
        add_custom_command(OUTPUT "${folder}/${name}" DEPENDS "${file}" VERBATIM
                           COMMAND "${CMAKE_COMMAND}" -E copy "${file}" "${folder}/${name}"
                           COMMENT "Copying kernel ${name}")
        list(APPEND copies "${folder}/${name}")
        string(APPEND origins "${name}\t${file}\n")
    endforeach()
    set(copies "${copies}" PARENT_SCOPE)
    set(origins "${origins}" PARENT_SCOPE)
endfunction()

# Appends to `modules` one module of `file` for each set of defines.
function(_clrunner_add_modules file folder)
    get_target_property(tool clrunner_sdk CLRUNNER_SPIRV_TOOL)
    cmake_path(GET file FILENAME name)
    _clrunner_define_sets(sets ${ARGN})
    foreach(defines IN LISTS sets)
        separate_arguments(defines)
        list(POP_FRONT defines)
        list(SORT defines)
        cmake_path(GET name STEM LAST_ONLY module)
        foreach(define IN LISTS defines)
            string(REPLACE "=" "_" define "${define}")
            string(APPEND module "-${define}")
        endforeach()
        list(TRANSFORM defines PREPEND "-D")
        add_custom_command(OUTPUT "${folder}/spirv/${module}.spv" DEPENDS ${copies} "${tool}" VERBATIM
                           COMMAND "${tool}" compile "${folder}/${name}"
                                   "${folder}/spirv/${module}.spv" ${defines}
                           COMMENT "Compiling SPIR-V module ${module}")
        list(APPEND modules "${folder}/spirv/${module}.spv")
    endforeach()
    set(modules "${modules}" PARENT_SCOPE)
endfunction()

# clrunner_add_plugin(NAME SOURCES file...
#     [KERNELS file...]      built from source or SPIR-V; "file.cl A=1,2" has defines of its own
#     [DEFINES A=1,2 B...]   for all KERNELS: one module per combination
#     [INCLUDES path...]     files and folders that kernels include, and source-only kernels
#     [FOLDER folder]        where NAME.so goes; by default the current build folder
#     [INSTALL folder])      where `cmake --install` puts it; by default nowhere
function(clrunner_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER;INSTALL" "SOURCES;KERNELS;DEFINES;INCLUDES")
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
        message(FATAL_ERROR "clrunner_add_plugin(${name} ${arg_UNPARSED_ARGUMENTS}): expected "
                            "SOURCES, then any of KERNELS, DEFINES, INCLUDES, FOLDER and INSTALL")
    endif()
    if(NOT arg_FOLDER)
        set(arg_FOLDER .)
    endif()
    cmake_path(ABSOLUTE_PATH arg_FOLDER BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
    cmake_path(APPEND arg_FOLDER "${name}.kernels" OUTPUT_VARIABLE folder)

    add_library(${name} MODULE ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE clrunner::sdk)
    if(CMAKE_CXX_COMPILER_LOADED)
        target_compile_features(${name} PRIVATE cxx_std_20)
    endif()
    # Host phases are timed, and verifiers read gigabytes.
    target_compile_options(${name} PRIVATE "$<$<CONFIG:>:-O2>")
    # Clang leaves a sanitizer's functions for the program to define.
    if(NOT "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS}" MATCHES "-fsanitize=")
        target_link_options(${name} PRIVATE "LINKER:--no-undefined")
    endif()
    target_link_options(${name} PRIVATE
                        "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin-symbols.map")
    # The expression keeps a multi-configuration generator from adding a folder of its own.
    set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "$<1:${arg_FOLDER}>"
                          C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)

    set(copies)
    set(modules)
    set(origins)
    foreach(entry IN LISTS arg_KERNELS arg_INCLUDES)
        _clrunner_split_entry("${entry}")
        _clrunner_copy_kernel("${file}" "${folder}")
    endforeach()
    # By this the runner tells that a kernel was edited after it was copied. It is not installed.
    file(WRITE "${arg_FOLDER}/${name}.origins" "${origins}")
    get_target_property(missing clrunner_sdk CLRUNNER_SPIRV_MISSING)
    if(missing)
        file(CONFIGURE OUTPUT "${folder}/spirv-missing.txt" CONTENT "${missing}\n")
    else()
        file(REMOVE "${folder}/spirv-missing.txt")
        foreach(entry IN LISTS arg_KERNELS)
            _clrunner_split_entry("${entry}")
            _clrunner_add_modules("${file}" "${folder}" ${arg_DEFINES} ${defines})
        endforeach()
    endif()
    add_custom_target(${name}_kernels DEPENDS ${copies} ${modules})
    add_dependencies(${name} ${name}_kernels)

    if(arg_INSTALL)
        install(TARGETS ${name} LIBRARY DESTINATION "${arg_INSTALL}")
        install(DIRECTORY "${folder}" DESTINATION "${arg_INSTALL}" OPTIONAL)
    endif()
endfunction()
