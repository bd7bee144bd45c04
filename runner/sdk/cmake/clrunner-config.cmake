# find_package(clrunner) gives the target clrunner::sdk and the function clrunner_add_plugin().
include("${CMAKE_CURRENT_LIST_DIR}/clrunner-sdk.cmake")
get_filename_component(_clrunner_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
clrunner_define_sdk("${_clrunner_prefix}/include" "${_clrunner_prefix}/bin/clrunner-spirv")
unset(_clrunner_prefix)
