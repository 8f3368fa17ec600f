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
constexpr uint32_t kNodeInput = 1, kNodeOutput = 2, kNodeName = 3, kNodeType = 4, kNodeAttribute = 5;
constexpr uint32_t kAttributeName = 1, kAttributeTensor = 5, kAttributeIntegers = 8;
constexpr uint32_t kTensorDims = 1, kTensorType = 2, kTensorFloats = 4, kTensorName = 8, kTensorRawData = 9;
constexpr int kFloatType = 1;

constexpr uint32_t number(uint32_t field) { return tag_and_type(field, pbf_wire_type::varint); }
constexpr uint32_t bytes(uint32_t field) { return tag_and_type(field, pbf_wire_type::length_delimited); }

std::pair<std::string, StoredTensor> parseTensor(pbf_reader tensor, const char* fileStart) {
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
  return {name, stored};
}

void addAttribute(pbf_reader attribute, const char* fileStart, OnnxNode& node) {
  std::string name;
  std::vector<int64_t> values;
  while (attribute.next()) {
    switch (attribute.tag_and_type()) {
      case bytes(kAttributeName):
        name = attribute.get_string();
        break;
      case bytes(kAttributeTensor):
        node.value = parseTensor(attribute.get_message(), fileStart).second;
        break;
      case number(kAttributeIntegers):
        values.push_back(attribute.get_int64());
        break;
      case bytes(kAttributeIntegers):
        for (const int64_t value : attribute.get_packed_int64()) values.push_back(value);
        break;
      default:
        attribute.skip();
    }
  }
  if (!values.empty()) node.integers[name] = values[0];
}

OnnxNode parseNode(pbf_reader fields, const char* fileStart) {
  OnnxNode node;
  while (fields.next()) {
    switch (fields.tag_and_type()) {
      case bytes(kNodeInput):
        node.inputs.push_back(fields.get_string());
        break;
      case bytes(kNodeOutput):
        node.output.empty() ? void(node.output = fields.get_string()) : fields.skip();
        break;
      case bytes(kNodeName):
        node.name = fields.get_string();
        break;
      case bytes(kNodeType):
        node.type = fields.get_string();
        break;
      case bytes(kNodeAttribute):
        addAttribute(fields.get_message(), fileStart, node);
        break;
      default:
        fields.skip();
    }
  }
  return node;
}

// Calls visit(message, start of the file) for each of the graph's fields of one kind.
template <typename Visit>
void forEachInGraph(const File& file, uint32_t field, const Visit& visit) {
  // Mapped, so that only the pages between the tensors are read.
  void* const address = mmap(nullptr, file.size(), PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  if (address == MAP_FAILED) throw BadFile(file.path(), "not an ONNX file");
  const std::shared_ptr<void> mapping(address, [&file](void* start) { munmap(start, file.size()); });
  const char* const start = static_cast<const char*>(address);
  try {
    pbf_reader model(start, file.size());
    if (!model.next(kModelGraph, pbf_wire_type::length_delimited)) throw BadFile(file.path(), "not an ONNX file");
    for (pbf_reader graph = model.get_message(); graph.next(field, pbf_wire_type::length_delimited);) {
      visit(graph.get_message(), start);
    }
  } catch (const protozero::exception&) {
    throw BadFile(file.path(), "the ONNX file is damaged or cut short");
  }
}

}  // namespace

std::vector<OnnxNode> readOnnxNodes(const File& file) {
  std::vector<OnnxNode> nodes;
  forEachInGraph(file, kGraphNode, [&](pbf_reader node, const char* start) {
    if (nodes.size() == kMostEntries) throw BadFile(file.path(), "there are too many nodes");
    nodes.push_back(parseNode(node, start));
  });
  return nodes;
}

TensorIndex indexOnnx(const File& file) {
  TensorIndex index;
  forEachInGraph(file, kGraphInitializer, [&](pbf_reader tensor, const char* start) {
    const auto [name, stored] = parseTensor(tensor, start);
    addTensor(index, name, stored, file);
  });
  for (const OnnxNode& node : readOnnxNodes(file)) {
    if (node.type == "Constant") addTensor(index, node.output, node.value, file);
    for (size_t position = 0; position < node.inputs.size(); ++position) {
      const auto found = index.find(node.inputs[position]);
      if (found != index.end()) addTensor(index, node.name + ":" + std::to_string(position), found->second, file);
    }
  }
  return index;
}

}  // namespace syrinx
