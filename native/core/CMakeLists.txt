file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(syrinx_core STATIC ${sources})
target_link_libraries(syrinx_core PUBLIC Threads::Threads)
