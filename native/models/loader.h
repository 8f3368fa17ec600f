#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json_fwd.hpp>

#include "core/ops.h"
#include "core/weight_file.h"

namespace syrinx {

struct LoadSettings {
  std::filesystem::path directory;
  // Converted weights are kept here. When empty, they are not kept.
  std::filesystem::path cacheDirectory = {};
  // Keeps all arithmetic in fp32 and takes no shortcut, to match the reference implementation.
  bool exact = false;
  // The weights, for a family with one file for each voice.
  std::string file = {};
  // Called with 0 to 1, and only when weights have to be converted.
  std::function<void(double)> onProgress = nullptr;
  WeightFile::StandIn standIn = nullptr;
};

// Brings a model's published weights onto a device, converting each at most once for each kind of processor.
class Loader {
 public:
  // `revision` must rise whenever the model would make something else of the same file.
  Loader(Ops& ops, const LoadSettings& settings, const std::filesystem::path& weights, int revision);

  Ops& ops() const { return ops_; }
  const WeightFile& weights() const { return *weights_; }
  // For a model that goes on reading them.
  std::shared_ptr<const WeightFile> shareWeights() const { return weights_; }
  bool exact() const { return settings_.exact; }
  // What a layer that tolerates this may use.
  Arithmetic allowing(Arithmetic tolerated) const { return exact() ? Arithmetic::kFp32 : tolerated; }

  std::vector<float> read(const std::string& name, const Shape& shape) const { return weights_->read(name, shape); }
  Tensor tensor(const std::string& name, int rows, int channels) const;
  // From `name`.weight and `name`.bias.
  LayerNorm layerNorm(const std::string& name, int channels, float epsilon = 1e-5f) const;

  // `key` names the result in the cache, and `version` whatever it depends on besides the weight file.
  Filter filter(const std::string& key, const FilterShape& shape, Arithmetic arithmetic, const FilterSource& source,
                const std::string& version = "");
  // From `name`.weight and `name`.bias, as PyTorch stores them.
  Filter filter(const std::string& name, const FilterShape& shape, Arithmetic arithmetic);
  // Values that are slow to work out.
  std::vector<float> derive(const std::string& key, size_t count, const std::function<std::vector<float>()>& compute,
                            const std::string& version = "");

  void report(double fraction) const;

 private:
  CacheEntry entry(const std::string& key, const std::string& version) const;

  Ops& ops_;
  const LoadSettings& settings_;
  const std::shared_ptr<const WeightFile> weights_;
  std::filesystem::path cacheDirectory_;
  std::string version_;
  bool converting_ = false;
};

// Calls `use` with a JSON file's content, and turns a syntax error or a missing field into BadFile.
void readJson(const std::filesystem::path& path, const std::function<void(const nlohmann::json&)>& use);

// The pieces of a tokenizer.json, by id. Ids without a piece are empty.
std::vector<std::string> readVocabulary(const std::filesystem::path& path, int size);

// Swaps the two axes of a matrix that has this many rows.
std::vector<float> transposed(const std::vector<float>& matrix, int rows);

void append(std::vector<float>& values, std::span<const float> more);

}  // namespace syrinx
