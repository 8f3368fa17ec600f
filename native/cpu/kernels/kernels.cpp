#include "cpu/kernels/kernels.h"

#include <hwy/targets.h>

#include "cpu/processor.h"

namespace syrinx::cpu {

const Kernels& Kernels::get() {
  static const Kernels kernels = [] {
    hwy::DisableTargets(Processor::get().excludedTargets);
    return Kernels{elementKernels(), reductionKernels(), conversionKernels(), productKernels(), int16Kernels()};
  }();
  return kernels;
}

}  // namespace syrinx::cpu
