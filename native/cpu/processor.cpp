#include "cpu/processor.h"

#include <dnnl.h>
#include <hwy/targets.h>

namespace syrinx::cpu {
namespace {

Processor detect() {
#if defined(__x86_64__)
  const auto has = [effective = dnnl_get_effective_cpu_isa()](dnnl_cpu_isa_t isa) { return (effective & isa) == isa; };
  // Better targets have lower bits.
  const long long aboveAvx2 = HWY_AVX2 - 1, aboveSse = HWY_SSE4 - 1;
  if (has(dnnl_cpu_isa_avx512_core_amx)) return {"AMX", 0, true, true};
  if (has(dnnl_cpu_isa_avx512_core_bf16)) return {"AVX-512 VNNI BF16", 0, true, true, 127, OwnInt8::kVnni};
  if (has(dnnl_cpu_isa_avx512_core_vnni)) return {"AVX-512 VNNI", 0, false, true, 127, OwnInt8::kVnni};
  if (has(dnnl_cpu_isa_avx512_core)) return {"AVX-512", 0, false, true, 63};
  if (has(dnnl_cpu_isa_avx2_vnni)) return {"AVX2 VNNI", aboveAvx2, false, true};
  if (has(dnnl_cpu_isa_avx2)) return {"AVX2", aboveAvx2, false, true, 63, OwnInt8::kAvx2};
  return {"SSE", aboveSse, false, has(dnnl_cpu_isa_sse41), 63};
#else
  // The distributions' oneDNN has only its slow reference code for narrow types here.
  return {hwy::TargetName(HWY_STATIC_TARGET)};
#endif
}

}  // namespace

const Processor& Processor::get() {
  static const Processor& processor = *new Processor(detect());
  return processor;
}

Arithmetic Processor::arithmeticFor(Arithmetic tolerated) const {
  if (tolerated == Arithmetic::kInt8 && fastInt8) return Arithmetic::kInt8;
  return (tolerated == Arithmetic::kInt8 || tolerated == Arithmetic::kHalf) && fastHalf ? Arithmetic::kHalf
                                                                                        : Arithmetic::kFp32;
}

}  // namespace syrinx::cpu
