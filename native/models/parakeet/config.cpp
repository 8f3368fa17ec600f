#include "models/parakeet/config.h"

#include <nlohmann/json.hpp>

#include "models/loader.h"

namespace syrinx::parakeet {

Config Config::read(const std::filesystem::path& path) {
  const auto bounded = [&](const nlohmann::json& value, const std::string& name, int least, int most) {
    const double number = value.get<double>();
    if (number < least || number > most) throw BadFile(path, name + " is out of range");
    return static_cast<int>(number);
  };
  const auto size = [&](const nlohmann::json& object, const std::string& name, int most) {
    return bounded(object.at(name), name, 1, most);
  };
  Config config;
  readJson(path, [&](const nlohmann::json& json) {
    const nlohmann::json& encoder = json.at("encoder_config");
    config = {
        .melBins = size(encoder, "num_mel_bins", 256),
        .subsamplingChannels = size(encoder, "subsampling_conv_channels", 1024),
        .layers = size(encoder, "num_hidden_layers", 64),
        .channels = size(encoder, "hidden_size", 4096),
        .heads = size(encoder, "num_attention_heads", 64),
        .feedForwardChannels = size(encoder, "intermediate_size", 16384),
        .convolutionTaps = size(encoder, "conv_kernel_size", 31),
        .predictorLayers = size(json, "num_decoder_layers", 4),
        .predictorChannels = size(json, "decoder_hidden_size", 2048),
        .vocabularySize = size(json, "vocab_size", 1 << 16),
        .mostTokensPerFrame = size(json, "max_symbols_per_step", 100),
        .durations = {},
    };
    for (const nlohmann::json& frames : json.at("durations")) {
      config.durations.push_back(bounded(frames, "a duration", 0, 100));
    }
  });
  if (config.durations.empty()) throw BadFile(path, "there are no durations");
  if (config.channels % (16 * config.heads) != 0) throw BadFile(path, "the heads do not divide hidden_size");
  return config;
}

}  // namespace syrinx::parakeet
