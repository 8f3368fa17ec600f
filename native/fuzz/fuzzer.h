#pragma once

#include <cstdint>
#include <string_view>

// Each target defines this. It fails by a sanitizer's report, or by any exception that it lets out.
namespace syrinx {
void fuzz(std::string_view input);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  syrinx::fuzz({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
