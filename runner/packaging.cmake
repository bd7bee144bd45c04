# `cpack` in the build folder makes a .deb.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "clrunner developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "pocl-opencl-icd | opencl-icd, cmake, g++, make, ocl-icd-opencl-dev, opencl-clhpp-headers, \
clang-15, llvm-15, llvm-spirv-15, libclc-15, spirv-tools")
include(CPack)

install(FILES README.md DESTINATION share/doc/clrunner)
install(DIRECTORY docs DESTINATION share/doc/clrunner)
