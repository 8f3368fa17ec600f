pkg_check_modules(FFMPEG REQUIRED IMPORTED_TARGET libavformat>=59.27 libavcodec libavutil libswresample)

add_library(syrinx_encoder STATIC encoder.cpp)
target_link_libraries(syrinx_encoder PUBLIC PkgConfig::FFMPEG)

add_executable(syrinx-decode container.cpp decode.cpp decode_main.cpp demuxer.cpp mixer.cpp mp3_frames.cpp
                             recording.cpp timeline.cpp)
target_link_libraries(syrinx-decode PRIVATE syrinx_child PkgConfig::FFMPEG)
