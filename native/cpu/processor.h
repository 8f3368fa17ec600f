#pragma once

#include <string>

#include "core/filter.h"

namespace syrinx::cpu {

// Which of our own int8 kernels beats oneDNN's.
enum class OwnInt8 { kNone, kAvx2, kVnni };

// What this processor does well, within the cap that ONEDNN_MAX_CPU_ISA may set.
struct Processor {
  std::string instructionSet;
  // Highway's targets above the cap.
  long long excludedTargets = 0;
  bool fastHalf = false;
  bool fastInt8 = false;
  // Without VNNI, pairs of products are summed in 16 bits, which leaves the weights 7.
  int largestInt8Weight = 127;
  OwnInt8 ownInt8 = OwnInt8::kNone;

  static const Processor& get();

  bool hasVnni() const { return fastInt8 && largestInt8Weight == 127; }
  // Among those of oneDNN, which has no int16.
  Arithmetic arithmeticFor(Arithmetic tolerated) const;
};

}  // namespace syrinx::cpu
