# Builds for finding faults. bench/faults/ makes them, each in a folder of its own.
set(SYRINX_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")
option(SYRINX_FUZZ "Build the libFuzzer targets instead of the engine; needs Clang" OFF)

if(SYRINX_SANITIZE)
  add_compile_options(-fsanitize=${SYRINX_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SYRINX_SANITIZE})
  # An index past a vector's end may stay within its capacity, where no sanitizer sees it.
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()
if(SYRINX_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()
