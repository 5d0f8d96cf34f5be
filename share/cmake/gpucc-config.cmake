# What find_package(gpucc) reads. It defines gpucc::runtime, gpucc::gpucc, gpucc_add_kernels and,
# with those components, gpucc::array and gpucc::grid. building.md in gpucc's manual describes them.

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(gpucc_FOUND FALSE)
  set(gpucc_NOT_FOUND_MESSAGE "gpucc needs CMake 3.21 or later, and this is ${CMAKE_VERSION}.")
  return()
endif()
cmake_policy(VERSION 3.21...3.25)

set(GPUCC_TARGETS "" CACHE STRING "What kernels without TARGETS are compiled for; all if empty")
set(GPUCC_FLAGS "" CACHE STRING "Options for every run of gpucc")
option(GPUCC_STATIC_RUNTIME "Make gpucc::runtime the static library" OFF)

# The targets are global, because kernels can be added to a target of another directory.
function(_gpucc_import_runtime root)
  if(GPUCC_STATIC_RUNTIME OR NOT EXISTS "${root}/lib/libgpucc.so.0")
    add_library(gpucc::runtime STATIC IMPORTED GLOBAL)
    set_target_properties(gpucc::runtime PROPERTIES
      IMPORTED_LOCATION "${root}/lib/libgpucc.a"
      INTERFACE_LINK_LIBRARIES "-pthread;${CMAKE_DL_LIBS}")
  else()
    add_library(gpucc::runtime SHARED IMPORTED GLOBAL)
    set_target_properties(gpucc::runtime PROPERTIES
      IMPORTED_LOCATION "${root}/lib/libgpucc.so.0"
      IMPORTED_SONAME libgpucc.so.0)
  endif()
  set_property(TARGET gpucc::runtime PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${root}/include")
endfunction()

# A tree for a Mac, or for another processor, has only the runtime.
function(_gpucc_import_compiler root)
  find_program(GPUCC_EXECUTABLE gpucc HINTS "${root}/bin" NO_CACHE NO_PACKAGE_ROOT_PATH
    NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH NO_CMAKE_FIND_ROOT_PATH)
  if(GPUCC_EXECUTABLE)
    add_executable(gpucc::gpucc IMPORTED GLOBAL)
    set_property(TARGET gpucc::gpucc PROPERTY IMPORTED_LOCATION "${GPUCC_EXECUTABLE}")
  endif()
endfunction()

# A library is static if the runtime is, so that a program has only one runtime.
function(_gpucc_import_library root name)
  get_target_property(type gpucc::runtime TYPE)
  if(type STREQUAL "STATIC_LIBRARY")
    add_library(gpucc::${name} STATIC IMPORTED GLOBAL)
    set_property(TARGET gpucc::${name} PROPERTY IMPORTED_LOCATION "${root}/lib/libgpucc-${name}.a")
  else()
    add_library(gpucc::${name} SHARED IMPORTED GLOBAL)
    set_target_properties(gpucc::${name} PROPERTIES
      IMPORTED_LOCATION "${root}/lib/libgpucc-${name}.so.0"
      IMPORTED_SONAME libgpucc-${name}.so.0)
  endif()
  target_link_libraries(gpucc::${name} INTERFACE gpucc::runtime)
endfunction()

function(_gpucc_import_grid root)
  _gpucc_import_library("${root}" grid)
  if(TARGET MPI::MPI_CXX)
    target_link_libraries(gpucc::grid INTERFACE MPI::MPI_CXX)
  else()
    target_link_libraries(gpucc::grid INTERFACE MPI::MPI_C)
  endif()
endfunction()

# This file may have been found through a link, such as /lib for /usr/lib.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}" _gpucc_root)
cmake_path(SET _gpucc_root NORMALIZE "${_gpucc_root}/../../..")
string(REGEX REPLACE "/$" "" _gpucc_root "${_gpucc_root}")

if(NOT TARGET gpucc::runtime)
  _gpucc_import_runtime("${_gpucc_root}")
  _gpucc_import_compiler("${_gpucc_root}")
endif()

if("array" IN_LIST gpucc_FIND_COMPONENTS)
  if(NOT TARGET gpucc::array AND EXISTS "${_gpucc_root}/lib/libgpucc-array.a")
    _gpucc_import_library("${_gpucc_root}" array)
  endif()
  if(TARGET gpucc::array)
    set(gpucc_array_FOUND TRUE)
  elseif(gpucc_FIND_REQUIRED_array)
    set(gpucc_FOUND FALSE)
    set(gpucc_NOT_FOUND_MESSAGE "The component array needs libgpucc-array, which this tree lacks.")
  endif()
endif()

if("grid" IN_LIST gpucc_FIND_COMPONENTS)
  if(NOT TARGET gpucc::grid AND EXISTS "${_gpucc_root}/lib/libgpucc-grid.a")
    find_package(MPI QUIET)
    if(MPI_FOUND)
      _gpucc_import_grid("${_gpucc_root}")
    endif()
  endif()
  if(TARGET gpucc::grid)
    set(gpucc_grid_FOUND TRUE)
  elseif(gpucc_FIND_REQUIRED_grid)
    set(gpucc_FOUND FALSE)
    set(gpucc_NOT_FOUND_MESSAGE "The component grid needs MPI, and a gpucc that was built with it.")
  endif()
endif()
unset(_gpucc_root)

include("${CMAKE_CURRENT_LIST_DIR}/gpucc-arguments.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/gpucc-kernels.cmake")
