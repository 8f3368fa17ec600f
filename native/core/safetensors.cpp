#include "core/json.h"
#include "core/weight_file.h"

namespace syrinx {

// The file is the header's length as a little-endian 64-bit number, that much JSON, and the tensors' bytes.
TensorIndex indexSafetensors(const File& file) {
  constexpr uint64_t kLongestHeader = 16 << 20;
  uint64_t length = 0;
  file.read(0, std::as_writable_bytes(std::span(&length, 1)));
  if (length > kLongestHeader) throw BadFile(file.path(), "not a safetensors file");
  std::string text(length, '\0');
  file.read(sizeof length, std::as_writable_bytes(std::span(text)));

  TensorIndex index;
  try {
    const nlohmann::json header = parseJson(text, file);
    for (const auto& [name, entry] : header.items()) {
      if (name == "__metadata__") continue;
      const auto [begin, end] = entry.at("data_offsets").get<std::pair<uint64_t, uint64_t>>();
      if (begin > file.size()) throw BadFile(file.path(), "the file is cut short, at tensor " + name);
      const nlohmann::json& type = entry.at("dtype");
      const StoredType stored = type == "F32"   ? StoredType::kFp32
                                : type == "F16" ? StoredType::kFp16
                                                : StoredType::kOther;
      addTensor(index, name, {entry.at("shape").get<Shape>(), stored, sizeof length + length + begin, end - begin},
                file);
    }
  } catch (const nlohmann::json::exception& error) {
    throw BadFile(file.path(), std::string("the safetensors header is damaged: ") + error.what());
  }
  return index;
}

}  // namespace syrinx
