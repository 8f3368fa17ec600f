find_package(OpenMP REQUIRED)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy)
# Debian's CMake package for oneDNN asks for OpenCL, which we do not use.
find_library(DNNL_LIBRARY dnnl REQUIRED)
find_path(DNNL_HEADERS dnnl.hpp REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(syrinx_cpu STATIC ${sources})
target_include_directories(syrinx_cpu SYSTEM PRIVATE ${DNNL_HEADERS})
target_link_libraries(syrinx_cpu PUBLIC syrinx_core PRIVATE ${DNNL_LIBRARY} PkgConfig::HIGHWAY OpenMP::OpenMP_CXX)
# The kernels keep vectors in arrays, which SVE forbids, and gain nothing from the other targets.
target_compile_definitions(syrinx_cpu PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
target_compile_options(syrinx_cpu PRIVATE -fno-math-errno)
