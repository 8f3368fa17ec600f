add_library(syrinx_test_main OBJECT support/main.cpp)
# Optimising the tests would take longer than running them.
add_compile_options(-O0)
set_source_files_properties(support/reference_ops.cpp PROPERTIES COMPILE_OPTIONS -O2)
add_compile_definitions(DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp scheduler/*.cpp)
add_executable(core-test ${sources})
target_link_libraries(core-test PRIVATE syrinx_test_main syrinx_scheduler)
add_test(NAME core COMMAND core-test)

# A back end is tested by linking this suite with its own testedOps().
file(GLOB sources CONFIGURE_DEPENDS ops/*.cpp models/*.cpp)
add_library(syrinx_op_suite OBJECT ${sources} support/reference_ops.cpp support/trials.cpp)

add_executable(cpu-test cpu/cpu_ops_test.cpp)
target_link_libraries(cpu-test PRIVATE syrinx_test_main syrinx_op_suite syrinx_cpu syrinx_models)
add_test(NAME cpu COMMAND cpu-test)
