file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(syrinx_models STATIC ${sources})
target_link_libraries(syrinx_models PUBLIC syrinx_core)
