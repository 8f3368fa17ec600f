cmake_minimum_required(VERSION 3.22)
project(syrinx LANGUAGES CXX)

option(SYRINX_DEVELOPER "Build the C++ tests, and treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
# The addon and the child programs lie side by side, where src/engine/binaries.ts looks for them.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/Release)

add_compile_options(-Wall -Wextra $<$<BOOL:${SYRINX_DEVELOPER}>:-Werror>)
include_directories(native)
include(native/sanitizers.cmake)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
if(SYRINX_DEVELOPER)
  enable_testing()
endif()

add_subdirectory(native/core)
add_subdirectory(native/child)
add_subdirectory(native/audio)
if(SYRINX_FUZZ)
  add_subdirectory(native/fuzz)
  return()
endif()

add_subdirectory(native/cpu)
add_subdirectory(native/models)
add_subdirectory(native/scheduler)
add_subdirectory(native/phonemes)
if(SYRINX_DEVELOPER)
  add_subdirectory(native/tests)
endif()

# cmake-js defines this; without it, everything but the addon builds with CMake alone.
if(CMAKE_JS_VERSION)
  add_subdirectory(native/addon)
endif()
