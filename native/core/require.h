#pragma once

#include <stdexcept>

namespace syrinx {

// Guards memory against a caller's mistake. Unlike an assertion, it fails one job and not the process.
inline void require(bool condition, const char* expectation) {
  if (!condition) throw std::invalid_argument(expectation);
}

}  // namespace syrinx
