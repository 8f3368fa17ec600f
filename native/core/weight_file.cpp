#include "core/weight_file.h"

#include <cmath>

namespace syrinx {
namespace {

Shape squeezed(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

std::string describe(const Shape& shape) {
  std::string text;
  for (const int64_t length : shape) text += (text.empty() ? "" : ", ") + std::to_string(length);
  return "[" + text + "]";
}

}  // namespace

WeightFile::WeightFile(const std::filesystem::path& path)
    : file_(path), index_(path.extension() == ".onnx" ? indexOnnx(file_) : indexSafetensors(file_)) {
  for (const auto& [name, stored] : index_) {
    if (stored.offset > file_.size() || stored.bytes > file_.size() - stored.offset) {
      throw BadFile(path, "the file is cut short, at tensor " + name);
    }
  }
}

std::vector<float> WeightFile::read(const std::string& name, const Shape& shape) const {
  const auto found = index_.find(name);
  if (found == index_.end()) throw BadFile(file_.path(), "there is no tensor " + name);
  const StoredTensor& stored = found->second;
  if (squeezed(stored.shape) != squeezed(shape)) {
    throw BadFile(file_.path(), name + " has the shape " + describe(stored.shape) + ", not " + describe(shape));
  }
  uint64_t count = 1;
  for (const int64_t length : shape) count *= length;
  if (!stored.isFp32 || stored.bytes != count * sizeof(float)) {
    throw BadFile(file_.path(), name + " is not stored as fp32");
  }
  std::vector<float> values(count);
  file_.read(stored.offset, std::as_writable_bytes(std::span(values)));
  requireFinite(values, file_, name);
  return values;
}

void requireFinite(std::span<const float> values, const File& file, const std::string& what) {
  int faults = 0;
  for (const float value : values) faults |= !std::isfinite(value);
  if (faults) throw BadFile(file.path(), what + " holds values that are not finite");
}

}  // namespace syrinx
