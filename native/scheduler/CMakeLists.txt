add_library(syrinx_scheduler STATIC job.cpp queue.cpp scheduler.cpp)
target_link_libraries(syrinx_scheduler PUBLIC syrinx_core)
