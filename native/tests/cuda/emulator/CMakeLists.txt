find_package(OpenMP REQUIRED)
find_library(FIBER_LIBRARY boost_context REQUIRED)

file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/native/cuda/kernels/*.cu)
set_source_files_properties(${kernels} PROPERTIES LANGUAGE CXX)
add_library(syrinx_emulated_gpu STATIC blocks.cpp gpu.cpp libraries.cpp ${kernels})
target_include_directories(syrinx_emulated_gpu PRIVATE .)
target_include_directories(syrinx_emulated_gpu SYSTEM PRIVATE ${DNNL_HEADERS})
target_link_libraries(syrinx_emulated_gpu PRIVATE ${FIBER_LIBRARY} ${DNNL_LIBRARY} OpenMP::OpenMP_CXX)
target_compile_options(syrinx_emulated_gpu PRIVATE -O2 -fno-strict-aliasing -Wno-unknown-pragmas
                       $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mf16c>)
