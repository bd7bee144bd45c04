# The programs that peers.py sets beside the runner. Each is built where its library is found.
cmake_minimum_required(VERSION 3.25)
project(peers CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

function(add_peer name source)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${ARGN})
    target_compile_options(${name} PRIVATE
                           "$<$<COMPILE_LANGUAGE:CXX>:-march=native;-Wall;-Wextra;-Werror>")
endfunction()

find_package(Threads REQUIRED)
add_peer(standard_library standard_library.cpp Threads::Threads)

find_package(Boost CONFIG)
find_package(OpenCL)
if(Boost_FOUND AND OpenCL_FOUND)
    add_peer(boost_compute boost_compute.cpp Boost::headers OpenCL::OpenCL)
endif()

find_library(OPENBLAS openblas)
if(OPENBLAS)
    add_peer(openblas openblas.cpp "${OPENBLAS}")
endif()

include(CheckLanguage)
if(PEERS_ON_GPU)
    check_language(CUDA)
endif()
if(PEERS_ON_GPU AND CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_ARCHITECTURES native)
    set(CMAKE_CUDA_STANDARD 20)
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)
    add_peer(cuda cuda.cu CUDA::cublas)
endif()
