# Builds for finding faults. bench/faults/ makes them, each in a folder of its own.
set(SYRINX_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")
option(SYRINX_FUZZ "Build the libFuzzer targets instead of the engine; needs Clang" OFF)

# For code that does little arithmetic itself, which would take longer to optimise than to run.
function(build_quickly)
  foreach(target ${ARGN})
    target_compile_options(${target} PRIVATE -O0)
    target_precompile_headers(${target} PRIVATE <algorithm> <cmath> <filesystem> <functional> <map> <memory> <numeric>
                                                <random> <span> <string> <vector>)
  endforeach()
endfunction()

if(SYRINX_SANITIZE)
  add_compile_options(-fsanitize=${SYRINX_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SYRINX_SANITIZE})
  # GCC warns falsely about the code that sanitizers add.
  add_compile_options(-Wno-error)
  # An index past a vector's end may stay within its capacity, where no sanitizer sees it.
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  if(SYRINX_DEVELOPER)
    cmake_language(DEFER CALL build_quickly syrinx_core syrinx_scheduler syrinx_models syrinx_test_main
                   syrinx_op_suite core-test)
  endif()
endif()
if(SYRINX_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()
