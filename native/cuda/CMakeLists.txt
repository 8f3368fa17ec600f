# The back end's host code needs nothing of NVIDIA's. It reaches a GPU through gpu.h, which syrinx_gpu provides.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "absent.cpp$")
add_library(syrinx_cuda OBJECT ${sources})
target_link_libraries(syrinx_cuda PUBLIC syrinx_core)

if(NOT SYRINX_NVCC)
  add_library(syrinx_gpu STATIC absent.cpp)
  return()
endif()

# It may be a script that runs the real one, which says where it lies.
set(nvcc ${SYRINX_NVCC})
execute_process(COMMAND ${nvcc} --dryrun -c any.cu ERROR_VARIABLE steps COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "_HERE_=([^\n]+)/bin" here "${steps}")
set(toolkit ${CMAKE_MATCH_1})
set(roots ${SYRINX_CUDNN} ${toolkit} ${toolkit}/targets/${CMAKE_SYSTEM_PROCESSOR}-linux ${toolkit}/targets/sbsa-linux)
find_path(runtime_headers cuda_runtime_api.h HINTS ${roots} PATH_SUFFIXES include NO_CACHE REQUIRED)
find_library(runtime cudart_static HINTS ${roots} PATH_SUFFIXES lib64 lib NO_CACHE REQUIRED)
find_path(cublas_headers cublasLt.h HINTS ${roots} ${SYRINX_HEADERS} PATH_SUFFIXES include NO_CACHE REQUIRED)
find_path(cudnn_headers cudnn_graph.h HINTS ${roots} ${SYRINX_HEADERS} PATH_SUFFIXES include NO_CACHE)

# Machine code for one generation also runs on its later chips. The driver compiles the PTX for any others.
execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE known COMMAND_ERROR_IS_FATAL ANY)
set(targets -gencode=arch=compute_90,code=compute_90)
foreach(generation 75 80 90 100 120)
  if(known MATCHES "sm_${generation}")
    list(APPEND targets -gencode=arch=compute_${generation},code=sm_${generation})
  endif()
endforeach()

# CMake's own CUDA support depends on its knowing the toolkit, and the distributions' CMake is older than that.
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cu)
foreach(kernel ${kernels})
  cmake_path(GET kernel STEM name)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_custom_command(OUTPUT ${object} DEPENDS ${kernel} DEPFILE ${object}.d COMMAND_EXPAND_LISTS
    COMMAND ${nvcc} -std=c++17 -O3 -lineinfo ${targets} -Xcompiler=-fPIC,-fvisibility=hidden -Wno-deprecated-gpu-targets
            $<$<BOOL:${SYRINX_DEVELOPER}>:-Werror=all-warnings> -I${PROJECT_SOURCE_DIR}/native
            -MD -MF ${object}.d -c ${kernel} -o ${object})
  list(APPEND objects ${object})
endforeach()

add_library(syrinx_gpu STATIC ${objects} nvidia/cublas.cpp nvidia/gpu.cpp nvidia/stream.cpp)
target_include_directories(syrinx_gpu SYSTEM PRIVATE ${runtime_headers} ${cublas_headers})
# The static runtime opens the driver when it is first called, so the build starts on a machine without one.
target_link_libraries(syrinx_gpu PUBLIC ${runtime} Threads::Threads ${CMAKE_DL_LIBS} rt)
target_compile_definitions(syrinx_gpu PRIVATE SYRINX_CUBLAS_FOLDER="${cublas_headers}/../lib")

# Attention over sequences of several lengths came to cuDNN's graph interface in 9.15.
if(cudnn_headers)
  file(STRINGS ${cudnn_headers}/cudnn_graph.h recent_enough REGEX SDPA_FWD_SEQ_LEN_KVDESC)
endif()
if(recent_enough)
  target_sources(syrinx_gpu PRIVATE nvidia/cudnn.cpp nvidia/cudnn_operations.cpp)
  target_include_directories(syrinx_gpu SYSTEM PRIVATE ${cudnn_headers})
  target_compile_definitions(syrinx_gpu PRIVATE SYRINX_CUDNN_FOLDER="${cudnn_headers}/../lib")
else()
  message(STATUS "Building without cuDNN, as the headers of 9.15 or later were not found")
  target_sources(syrinx_gpu PRIVATE nvidia/cudnn_absent.cpp)
endif()
