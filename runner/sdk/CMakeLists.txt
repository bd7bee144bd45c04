include(cmake/clrunner-sdk.cmake)
clrunner_define_sdk("${CMAKE_CURRENT_SOURCE_DIR}/include"
                    "${CMAKE_CURRENT_SOURCE_DIR}/bin/clrunner-spirv")
if(NOT CLRUNNER_BUILD_RUNNER)
    return()
endif()

# The package finds all else from its own place, so it serves from the build tree as well.
set(package lib/cmake/clrunner)
foreach(file clrunner-config.cmake clrunner-sdk.cmake plugin-symbols.map)
    configure_file(cmake/${file} "${PROJECT_BINARY_DIR}/${package}/${file}" COPYONLY)
endforeach()
include(CMakePackageConfigHelpers)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/${package}/clrunner-config-version.cmake"
                                 COMPATIBILITY AnyNewerVersion)
configure_file(bin/clrunner-spirv "${PROJECT_BINARY_DIR}/bin/clrunner-spirv" COPYONLY)
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)

install(DIRECTORY "${PROJECT_BINARY_DIR}/${package}" DESTINATION lib/cmake)
install(DIRECTORY include/clrunner DESTINATION include)
install(PROGRAMS bin/clrunner-spirv DESTINATION bin)
