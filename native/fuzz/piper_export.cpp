#include "fuzz/fuzzer.h"
#include "models/piper/piper.h"
#include "tests/support/reference_ops.h"
#include "tests/support/scratch.h"

namespace syrinx {

void fuzz(std::string_view input) try {
  static const Scratch scratch;
  [[maybe_unused]] static const auto config = scratch.write(
      "voice.onnx.json", R"({"audio":{"sample_rate":24000},"phoneme_id_map":{"_":[0],"^":[1],"$":[2],"a":[3]}})");
  scratch.write("voice.onnx", std::string(input));
  piper::load(referenceOps(), {.directory = scratch.path(), .file = "voice.onnx"});
} catch (const BadFile&) {
}

}  // namespace syrinx
