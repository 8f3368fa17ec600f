find_package(nlohmann_json 3 REQUIRED)
add_library(syrinx_child STATIC child.cpp)
target_link_libraries(syrinx_child PUBLIC nlohmann_json::nlohmann_json Threads::Threads)
