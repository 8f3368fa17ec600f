#include "models/loader.h"

#include <algorithm>

#include "core/json.h"
#include "core/require.h"

namespace syrinx {

Loader::Loader(Ops& ops, const LoadSettings& settings, const std::filesystem::path& weights, int revision)
    : ops_(ops),
      settings_(settings),
      weights_(std::make_shared<WeightFile>(settings.directory / weights, settings.standIn)) {
  const DeviceDescription device = ops.describe();
  std::string folder = device.instructionSet + (settings.exact ? " fp32" : "");
  std::ranges::replace(folder, ' ', '-');
  if (!settings.cacheDirectory.empty()) cacheDirectory_ = settings.cacheDirectory / folder;
  version_ = weights_->file().version() + ", " + device.layout + ", revision " + std::to_string(revision);
}

Tensor Loader::tensor(const std::string& name, int rows, int channels) const {
  return ops_.upload(read(name, {rows, channels}), channels);
}

LayerNorm Loader::layerNorm(const std::string& name, int channels, float epsilon) const {
  return {tensor(name + ".weight", 1, channels), tensor(name + ".bias", 1, channels), epsilon};
}

Filter Loader::filter(const std::string& key, const FilterShape& shape, Arithmetic arithmetic,
                      const FilterSource& source, const std::string& version) {
  const auto convert = [&] {
    converting_ = true;
    return source();
  };
  arithmetic = allowing(arithmetic);
  return ops_.prepare(shape, arithmetic, convert, entry(key, std::to_string(static_cast<int>(arithmetic)) + version));
}

Filter Loader::filter(const std::string& name, const FilterShape& shape, Arithmetic arithmetic) {
  return filter(name, shape, arithmetic, [&] {
    return FilterWeights{read(name + ".weight", {shape.outputs, shape.inputs, shape.taps}),
                         read(name + ".bias", {shape.outputs})};
  });
}

std::vector<float> Loader::derive(const std::string& key, size_t count,
                                  const std::function<std::vector<float>()>& compute, const std::string& version) {
  std::vector<float> values(count);
  entry(key, version).fetch(std::as_writable_bytes(std::span(values)), [&] {
    converting_ = true;
    const std::vector<float> computed = compute();
    require(computed.size() == count, "derived values must be as many as announced");
    std::ranges::copy(computed, values.begin());
  });
  return values;
}

void Loader::report(double fraction) const {
  if (converting_ && settings_.onProgress) settings_.onProgress(fraction);
}

CacheEntry Loader::entry(const std::string& key, const std::string& version) const {
  return cacheDirectory_.empty() ? CacheEntry() : CacheEntry(cacheDirectory_, key, version_ + ", " + version);
}

void readJson(const std::filesystem::path& path, const std::function<void(const nlohmann::json&)>& use) {
  try {
    const File file(path);
    use(parseJson(file.readAll(), file));
  } catch (const nlohmann::json::exception& error) {
    throw BadFile(path, error.what());
  }
}

std::vector<std::string> readVocabulary(const std::filesystem::path& path, int size) {
  std::vector<std::string> pieces(size);
  readJson(path, [&](const nlohmann::json& tokenizer) {
    for (const auto& [piece, number] : tokenizer.at("model").at("vocab").items()) {
      const int id = number.get<int>();
      if (id < 0 || id >= size) throw BadFile(path, "the vocabulary does not fit the model");
      pieces[id] = piece;
    }
  });
  // Some ids are spare, but when most are, the tokenizer is another model's.
  if (std::ranges::count(pieces, "") > size / 2) throw BadFile(path, "the vocabulary does not fit the model");
  return pieces;
}

std::vector<float> transposed(const std::vector<float>& matrix, int rows) {
  const size_t columns = matrix.size() / rows;
  std::vector<float> swapped(matrix.size());
  for (size_t column = 0; column < columns; ++column) {
    for (int row = 0; row < rows; ++row) swapped[column * rows + row] = matrix[row * columns + column];
  }
  return swapped;
}

void append(std::vector<float>& values, std::span<const float> more) {
  values.insert(values.end(), more.begin(), more.end());
}

}  // namespace syrinx
