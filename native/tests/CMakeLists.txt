add_library(syrinx_test_main OBJECT support/main.cpp)
add_library(syrinx_seeded OBJECT support/seeded_models.cpp)
add_library(syrinx_bench OBJECT bench/callers.cpp bench/main.cpp)

# Optimising the tests would take longer than running them.
add_compile_options(-O0)
target_compile_options(syrinx_seeded PRIVATE -O1)
set_source_files_properties(support/reference_ops.cpp PROPERTIES COMPILE_OPTIONS -O2)
add_compile_definitions(DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# A back end is tested by linking this suite with its own testedOps(), and timed by linking its own openDevice().
file(GLOB sources CONFIGURE_DEPENDS ops/*.cpp models/*.cpp)
add_library(syrinx_op_suite OBJECT ${sources} support/reference_ops.cpp support/trials.cpp)
set(suite syrinx_test_main syrinx_op_suite syrinx_seeded syrinx_models)
set(bench syrinx_bench syrinx_seeded syrinx_models syrinx_scheduler)

file(GLOB sources CONFIGURE_DEPENDS cuda/*.cpp)
add_library(syrinx_cuda_suite OBJECT ${sources})

if(SYRINX_NVCC)
  # It needs a GPU, so "npm test" runs it only where there is one.
  add_executable(cuda-suite)
  target_link_libraries(cuda-suite PRIVATE ${suite} syrinx_cuda_suite syrinx_cuda syrinx_gpu)
  add_test(NAME cuda COMMAND cuda-suite)
  add_executable(cuda-bench bench/cuda.cpp)
  target_link_libraries(cuda-bench PRIVATE ${bench} syrinx_cuda syrinx_gpu)
endif()
if(SYRINX_GPU_ONLY)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp scheduler/*.cpp)
add_executable(core-test ${sources})
target_link_libraries(core-test PRIVATE syrinx_test_main syrinx_scheduler)
add_test(NAME core COMMAND core-test)

add_executable(cpu-test cpu/cpu_ops_test.cpp)
target_link_libraries(cpu-test PRIVATE ${suite} syrinx_cpu)
add_test(NAME cpu COMMAND cpu-test)
add_executable(cpu-bench bench/cpu.cpp)
target_link_libraries(cpu-bench PRIVATE ${bench} syrinx_cpu)

add_subdirectory(cuda/emulator)
add_executable(emulated-cuda-test)
target_link_libraries(emulated-cuda-test PRIVATE ${suite} syrinx_cuda_suite syrinx_cuda syrinx_emulated_gpu)
add_test(NAME emulated-cuda COMMAND emulated-cuda-test)
