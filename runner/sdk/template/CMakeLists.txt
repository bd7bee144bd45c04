cmake_minimum_required(VERSION 3.25)
project(vector_add CXX)

find_package(clrunner REQUIRED)
clrunner_add_plugin(vector_add SOURCES vector_add.cpp KERNELS vector_add.cl)
