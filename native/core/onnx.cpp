#include <sys/mman.h>

#include <protozero/pbf_reader.hpp>

#include "core/weight_file.h"

namespace syrinx {
namespace {

using protozero::pbf_reader;
using protozero::pbf_wire_type;
using protozero::tag_and_type;

// Field numbers from onnx.proto.
constexpr uint32_t kModelGraph = 7;
constexpr uint32_t kGraphNode = 1, kGraphInitializer = 5;
constexpr uint32_t kNodeInput = 1, kNodeName = 3;
constexpr uint32_t kTensorDims = 1, kTensorType = 2, kTensorFloats = 4, kTensorName = 8, kTensorRawData = 9;
constexpr int kFloatType = 1;

constexpr uint32_t number(uint32_t field) { return tag_and_type(field, pbf_wire_type::varint); }
constexpr uint32_t bytes(uint32_t field) { return tag_and_type(field, pbf_wire_type::length_delimited); }

void addInitializer(pbf_reader tensor, const char* fileStart, TensorIndex& index) {
  StoredTensor stored;
  std::string name;
  while (tensor.next()) {
    switch (tensor.tag_and_type()) {
      case number(kTensorDims):
        stored.shape.push_back(tensor.get_int64());
        break;
      case bytes(kTensorDims):
        for (const int64_t length : tensor.get_packed_int64()) stored.shape.push_back(length);
        break;
      case number(kTensorType):
        stored.type = tensor.get_int32() == kFloatType ? StoredType::kFp32 : StoredType::kOther;
        break;
      case bytes(kTensorName):
        name = tensor.get_string();
        break;
      case bytes(kTensorFloats):
      case bytes(kTensorRawData): {
        const protozero::data_view data = tensor.get_view();
        stored.offset = data.data() - fileStart;
        stored.bytes = data.size();
        break;
      }
      default:
        tensor.skip();
    }
  }
  index[name] = std::move(stored);
}

void addUses(pbf_reader node, TensorIndex& index) {
  std::vector<std::string> inputs;
  std::string name;
  while (node.next()) {
    if (node.tag_and_type() == bytes(kNodeInput)) {
      inputs.push_back(node.get_string());
    } else if (node.tag_and_type() == bytes(kNodeName)) {
      name = node.get_string();
    } else {
      node.skip();
    }
  }
  for (size_t position = 0; position < inputs.size(); ++position) {
    const auto found = index.find(inputs[position]);
    if (found != index.end()) index.emplace(name + ":" + std::to_string(position), found->second);
  }
}

}  // namespace

TensorIndex indexOnnx(const File& file) {
  // Mapped, so that only the pages between the tensors are read.
  void* const address = mmap(nullptr, file.size(), PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  if (address == MAP_FAILED) throw BadFile(file.path(), "not an ONNX file");
  const std::shared_ptr<void> mapping(address, [&file](void* start) { munmap(start, file.size()); });
  const char* const start = static_cast<const char*>(address);

  TensorIndex index;
  try {
    pbf_reader model(start, file.size());
    if (!model.next(kModelGraph, pbf_wire_type::length_delimited)) throw BadFile(file.path(), "not an ONNX file");
    const pbf_reader graph = model.get_message();
    for (pbf_reader part = graph; part.next(kGraphInitializer, pbf_wire_type::length_delimited);) {
      addInitializer(part.get_message(), start, index);
    }
    for (pbf_reader part = graph; part.next(kGraphNode, pbf_wire_type::length_delimited);) {
      addUses(part.get_message(), index);
    }
  } catch (const protozero::exception&) {
    throw BadFile(file.path(), "the ONNX file is damaged or cut short");
  }
  return index;
}

}  // namespace syrinx
