#include "core/weight_file.h"

#include "core/require.h"
#include "fuzz/fuzzer.h"
#include "tests/support/scratch.h"

namespace syrinx {
namespace {

// By the shape that the file states, as Piper's layers are read.
void readTensor(const WeightFile& file, const std::string& name) try {
  const std::vector<int> axes = file.shapeOf(name);
  const std::vector<float> values = file.read(name, {axes.begin(), axes.end()});
  require(!values.empty() && 2 * values.size() <= file.file().size(), "a tensor's values must come from its file");
} catch (const BadFile&) {
}

}  // namespace

void fuzz(std::string_view input) try {
  static const Scratch scratch;
  const WeightFile file(scratch.write(FILE_NAME, std::string(input)));
  for (const char* name : {"matrix", "count", "broken", "bias"}) {
    if (file.has(name)) readTensor(file, name);
  }
} catch (const BadFile&) {
}

}  // namespace syrinx
