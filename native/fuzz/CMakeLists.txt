function(add_fuzzer name source)
  add_executable(fuzz-${name} ${source})
  target_link_libraries(fuzz-${name} PRIVATE ${ARGN})
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
endfunction()

foreach(format safetensors onnx pt)
  add_fuzzer(${format} weight_file.cpp syrinx_core)
  target_compile_definitions(fuzz-${format} PRIVATE "FILE_NAME=\"model.${format}\"")
endforeach()
add_executable(weight-seeds weight_seeds.cpp)
add_fuzzer(weight-cache weight_cache.cpp syrinx_core)

# Piper alone, on the plain twins of the ops.
file(GLOB sources CONFIGURE_DEPENDS ../models/piper/*.cpp)
add_library(fuzzed_piper STATIC ${sources} ../models/loader.cpp ../models/resampler.cpp ../models/vocoding.cpp
                                ../tests/support/reference_ops.cpp)
target_link_libraries(fuzzed_piper PUBLIC syrinx_core)
add_fuzzer(piper-export piper_export.cpp fuzzed_piper)
add_fuzzer(piper-config piper_config.cpp fuzzed_piper)

add_fuzzer(container container.cpp syrinx_decoder)
add_fuzzer(decode decode.cpp syrinx_decoder)
