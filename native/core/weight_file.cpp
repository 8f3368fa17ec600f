#include "core/weight_file.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/require.h"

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

// Its exponent and fraction move into an fp32's, and the product corrects the exponent's bias.
float fromFp16(uint16_t bits) {
  const float magnitude = std::bit_cast<float>((bits & 0x7fffu) << 13) * 0x1p112f;
  return (bits & 0x7c00) == 0x7c00 ? NAN : bits & 0x8000 ? -magnitude : magnitude;
}

TensorIndex indexOf(const File& file) {
  if (file.path().extension() == ".onnx") return indexOnnx(file);
  return file.path().extension() == ".pt" ? indexCheckpoint(file) : indexSafetensors(file);
}

}  // namespace

void addTensor(TensorIndex& index, const std::string& name, const StoredTensor& stored, const File& file) {
  if (name.size() > kLongestName) throw BadFile(file.path(), "a tensor's name is too long");
  if (stored.shape.size() > kMostAxes) throw BadFile(file.path(), name + " has too many axes");
  if (index.size() == kMostEntries) throw BadFile(file.path(), "there are too many tensors");
  index.emplace(name, stored);
}

WeightFile::WeightFile(const std::filesystem::path& path, StandIn standIn)
    : file_(path), index_(indexOf(file_)), standIn_(std::move(standIn)) {
  for (const auto& [name, stored] : index_) {
    if (stored.offset > file_.size() || stored.bytes > file_.size() - stored.offset) {
      throw BadFile(path, "the file is cut short, at tensor " + name);
    }
  }
}

const StoredTensor& WeightFile::find(const std::string& name) const {
  const auto found = index_.find(name);
  if (found == index_.end()) throw BadFile(file_.path(), "there is no tensor " + name);
  return found->second;
}

std::vector<int> WeightFile::shapeOf(const std::string& name) const {
  const StoredTensor& stored = find(name);
  int64_t room = std::min<uint64_t>(stored.bytes, INT32_MAX);
  for (const int64_t length : stored.shape) {
    if (length < 1 || length > room) throw BadFile(file_.path(), name + " does not fill its shape");
    room /= length;
  }
  return {stored.shape.begin(), stored.shape.end()};
}

std::vector<float> WeightFile::read(const std::string& name, const Shape& shape) const {
  return readRows(name, shape, 0, shape.empty() ? 1 : shape[0]);
}

std::vector<float> WeightFile::readRows(const std::string& name, const Shape& shape, int64_t first,
                                        int64_t count) const {
  if (standIn_ && !has(name)) return standIn_(name, shape, first, count);
  const StoredTensor& stored = find(name);
  if (squeezed(stored.shape) != squeezed(shape)) {
    throw BadFile(file_.path(), name + " has the shape " + describe(stored.shape) + ", not " + describe(shape));
  }
  const int64_t rows = shape.empty() ? 1 : shape[0];
  require(0 <= first && 0 <= count && first + count <= rows, "rows must lie within their tensor");
  uint64_t perRow = 1;
  for (size_t axis = 1; axis < shape.size(); ++axis) perRow *= shape[axis];
  const uint64_t rowBytes = perRow * (stored.type == StoredType::kFp16 ? 2 : 4);
  if (stored.type == StoredType::kOther || stored.bytes != rows * rowBytes) {
    throw BadFile(file_.path(), name + " is not stored as fp32 or fp16");
  }
  std::vector<float> values(count * perRow);
  std::vector<uint16_t> halves(stored.type == StoredType::kFp16 ? values.size() : 0);
  file_.read(stored.offset + first * rowBytes,
             halves.empty() ? std::as_writable_bytes(std::span(values)) : std::as_writable_bytes(std::span(halves)));
  std::ranges::transform(halves, values.begin(), fromFp16);
  requireFinite(values, file_, name);
  return values;
}

void requireFinite(std::span<const float> values, const File& file, const std::string& what) {
  int faults = 0;
  for (const float value : values) faults |= !std::isfinite(value);
  if (faults) throw BadFile(file.path(), what + " holds values that are not finite");
}

}  // namespace syrinx
