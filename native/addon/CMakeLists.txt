file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(syrinx_binding OBJECT ${sources} ${CMAKE_JS_SRC})
target_include_directories(syrinx_binding SYSTEM PRIVATE ${CMAKE_JS_INC})
target_compile_definitions(syrinx_binding PRIVATE NAPI_VERSION=9 NODE_ADDON_API_CPP_EXCEPTIONS
                           NODE_ADDON_API_CPP_EXCEPTIONS_ALL NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
target_link_libraries(syrinx_binding PUBLIC ${CMAKE_JS_LIB} syrinx_encoder syrinx_cpu syrinx_models syrinx_scheduler)

function(add_addon name gpu)
  add_library(${name} MODULE)
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX ".node"
                                           LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  target_link_libraries(${name} PRIVATE syrinx_binding syrinx_cuda ${gpu})
  # Threads outlive a worker that loaded the addon, and run its thread-local destructors when they end.
  target_link_options(${name} PRIVATE -Wl,-z,nodelete)
endfunction()

add_addon(syrinx syrinx_gpu)
if(SYRINX_DEVELOPER)
  add_addon(syrinx-emulated syrinx_emulated_gpu)
endif()
