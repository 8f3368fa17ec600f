# espeak-ng is under the GPL, so this program is too. Nothing else may link it.
pkg_check_modules(ESPEAK REQUIRED IMPORTED_TARGET espeak-ng)
add_executable(syrinx-phonemize main.cpp)
target_link_libraries(syrinx-phonemize PRIVATE syrinx_child PkgConfig::ESPEAK)
