// weight-seeds safetensors|onnx|pt: prints a sound file of that format, for a fuzzer to start from.

#include <iostream>

#include "tests/support/weight_files.h"

int main(int argc, char** argv) {
  using namespace syrinx::weight_files;
  const std::string format = argc > 1 ? argv[1] : "";
  std::cout << (format == "onnx" ? soundOnnx() : format == "pt" ? soundCheckpoint() : soundSafetensors());
}
