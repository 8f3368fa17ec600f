#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

// A small file of each weight format. Each holds the tensors "matrix", "count", "broken" and "bias".
namespace syrinx::weight_files {

using std::string;

inline const std::vector<float> kMatrix{1, -2, 3.5f, 4, 0, 6e-9f}, kBias{7, 8};

template <typename Value>
string bytesOf(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

inline string safetensors(const string& header, const string& data = "") {
  return bytesOf<uint64_t>({header.size()}) + header + data;
}

inline string soundSafetensors() {
  return safetensors(R"({"__metadata__":{"format":"pt"},
                         "matrix":{"dtype":"F32","shape":[2,3,1],"data_offsets":[0,24]},
                         "count":{"dtype":"I32","shape":[],"data_offsets":[24,28]},
                         "broken":{"dtype":"F32","shape":[1],"data_offsets":[28,32]},
                         "bias":{"dtype":"F32","shape":[2],"data_offsets":[32,40]}}  )",
                     bytesOf(kMatrix) + bytesOf<int>({5}) + bytesOf<float>({NAN}) + bytesOf(kBias));
}

// Protocol buffers, with the field numbers of onnx.proto.
inline string varint(uint64_t value) {
  return value < 128 ? string(1, value) : string(1, value | 128) + varint(value >> 7);
}
inline string field(int number, int value) { return varint(number << 3) + varint(value); }
inline string field(int number, const string& bytes) { return varint(number << 3 | 2) + varint(bytes.size()) + bytes; }

inline string soundOnnx() {
  const auto tensor = [](const string& name, const string& dimensions, int type, const string& data) {
    return field(5, dimensions + field(2, type) + field(8, name) + data);
  };
  const string node = field(1, field(1, "x") + field(1, "matrix") + field(3, "/layer/Conv") + field(4, "Conv"));
  return field(1, 9) + field(7, node + field(2, "graph") +
                                    tensor("matrix", field(1, 2) + field(1, 3), 1, field(9, bytesOf(kMatrix))) +
                                    tensor("count", "", 6, field(9, bytesOf<int>({5}))) +
                                    tensor("broken", field(1, 1), 1, field(9, bytesOf<float>({INFINITY}))) +
                                    tensor("bias", field(1, varint(1) + varint(2)), 1, field(4, bytesOf(kBias))));
}

// A zip archive with only the fields that the reader looks at filled in.
inline string zipped(const std::vector<std::pair<string, string>>& entries) {
  const auto wide = [](size_t value) { return bytesOf<uint32_t>({static_cast<uint32_t>(value)}); };
  string contents, directory;
  for (const auto& [name, bytes] : entries) {
    const string sizes = wide(bytes.size()) + wide(bytes.size()) + wide(name.size());
    directory += "PK\1\2" + string(16, 0) + sizes + string(10, 0) + wide(contents.size()) + name;
    contents += "PK\3\4" + string(14, 0) + sizes + name + bytes;
  }
  return contents + directory + "PK\5\6" + string(12, 0) + wide(contents.size()) + string(2, 0);
}

// A pickled dictionary, as torch.save writes one.
inline string soundCheckpoint() {
  using namespace std::string_literals;
  const auto text = [](const string& value) { return "X" + bytesOf<int>({static_cast<int>(value.size())}) + value; };
  const auto tensor = [&](const string& name, const string& type, const string& lengths, const string& strides) {
    return text(name) + "ctorch._utils\n_rebuild_tensor_v2\n((" + text("storage") + "ctorch\n" + type + "Storage\n" +
           text(name) + text("cpu") + "K\1tQK\0("s + lengths + "t(" + strides + "t\x89tR";
  };
  const string pickle = "\x80\2}q\1(" + tensor("matrix", "Float", "K\2K\3", "K\3K\1") + tensor("count", "Int", "", "") +
                        tensor("broken", "Float", "K\1", "K\1") + tensor("bias", "Float", "K\2", "K\1") + "u.";
  return zipped({{"model/data.pkl", pickle},
                 {"model/data/matrix", bytesOf(kMatrix)},
                 {"model/data/count", bytesOf<int>({5})},
                 {"model/data/broken", bytesOf<float>({NAN})},
                 {"model/data/bias", bytesOf(kBias)}});
}

}  // namespace syrinx::weight_files
