file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(syrinx MODULE ${sources} ${CMAKE_JS_SRC})
set_target_properties(syrinx PROPERTIES PREFIX "" SUFFIX ".node"
                                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_include_directories(syrinx SYSTEM PRIVATE ${CMAKE_JS_INC})
target_compile_definitions(syrinx PRIVATE NAPI_VERSION=9 NODE_ADDON_API_CPP_EXCEPTIONS NODE_ADDON_API_CPP_EXCEPTIONS_ALL
                                          NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
target_link_libraries(syrinx PRIVATE ${CMAKE_JS_LIB} syrinx_encoder syrinx_cpu syrinx_models syrinx_scheduler)
# Threads outlive a worker that loaded the addon, and run its thread-local destructors when they end.
target_link_options(syrinx PRIVATE -Wl,-z,nodelete)
