#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/file.h"

namespace syrinx {

using Shape = std::vector<int64_t>;

enum class StoredType { kOther, kFp32, kFp16 };

// Where a tensor lies in its file. Nothing in it is trusted until the tensor is read.
struct StoredTensor {
  Shape shape;
  StoredType type = StoredType::kOther;
  uint64_t offset = 0;
  uint64_t bytes = 0;
};

using TensorIndex = std::map<std::string, StoredTensor>;

// A file can name one thing many times in a few bytes. These bounds, far above any model's, limit what that costs.
constexpr size_t kMostEntries = 100'000, kLongestName = 512, kMostAxes = 8;

// Throws BadFile past those bounds. The first tensor of a name is kept.
void addTensor(TensorIndex& index, const std::string& name, const StoredTensor& stored, const File& file);

TensorIndex indexSafetensors(const File& file);

// Lists the initialisers and constants. Exporters rename the weights that they fold, so each is also listed by its use,
// as "<node name>:<input position>".
TensorIndex indexOnnx(const File& file);

// Lists the tensors of a PyTorch checkpoint that is a plain dictionary of them.
TensorIndex indexCheckpoint(const File& file);

// One operation of an ONNX graph.
struct OnnxNode {
  std::string name, type;
  std::vector<std::string> inputs;
  std::string output;                       // The first.
  std::map<std::string, int64_t> integers;  // The first value of each attribute that lists some.
  StoredTensor value;                       // Of a constant.
};

std::vector<OnnxNode> readOnnxNodes(const File& file);

// Published weights, in the format that the file's extension names.
class WeightFile {
 public:
  // Makes some rows of a tensor that the file lacks, for tests and benchmarks that have no published weights.
  using StandIn =
      std::function<std::vector<float>(const std::string& name, const Shape&, int64_t first, int64_t count)>;

  explicit WeightFile(const std::filesystem::path& path, StandIn standIn = nullptr);

  const File& file() const { return file_; }
  bool has(const std::string& name) const { return index_.contains(name); }
  // Throws BadFile unless the tensor is there, with room for that many values.
  std::vector<int> shapeOf(const std::string& name) const;

  // Throws BadFile unless the tensor is fp32 or fp16, finite, and has this shape, axes of length 1 aside.
  std::vector<float> read(const std::string& name, const Shape& shape) const;
  // The same, for a part of the first axis.
  std::vector<float> readRows(const std::string& name, const Shape& shape, int64_t first, int64_t count) const;

 private:
  const StoredTensor& find(const std::string& name) const;

  File file_;
  TensorIndex index_;
  StandIn standIn_;
};

// Throws BadFile if any of a file's values is infinite or not a number.
void requireFinite(std::span<const float> values, const File& file, const std::string& what);

}  // namespace syrinx
