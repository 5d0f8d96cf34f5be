# cmake -B build && cmake --build build && build/dot
cmake_minimum_required(VERSION 3.21)
project(dot C)

find_package(gpucc REQUIRED)

add_executable(dot main.c)
gpucc_add_kernels(dot SOURCES kernels.c)
