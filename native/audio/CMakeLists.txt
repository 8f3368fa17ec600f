pkg_check_modules(FFMPEG REQUIRED IMPORTED_TARGET libavformat>=59.27 libavcodec libavutil libswresample)
pkg_check_modules(YARA REQUIRED IMPORTED_TARGET yara>=4.2)

add_library(syrinx_encoder STATIC encoder.cpp pcm_decoder.cpp recording.cpp resampler.cpp)
target_link_libraries(syrinx_encoder PUBLIC PkgConfig::FFMPEG)

# The rules are compiled in, so that no installation can be without them.
file(READ upload_rules.yar UPLOAD_RULES)
configure_file(upload_rules.h.in upload_rules.h @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS upload_rules.yar)
set_source_files_properties(scanner.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

add_library(syrinx_decoder STATIC container.cpp decode.cpp demuxer.cpp mixer.cpp mp3_frames.cpp parties.cpp
                                  recording.cpp timeline.cpp)
target_link_libraries(syrinx_decoder PUBLIC PkgConfig::FFMPEG)

add_executable(syrinx-decode decode_main.cpp scanner.cpp)
target_link_libraries(syrinx-decode PRIVATE syrinx_child syrinx_decoder PkgConfig::YARA)
