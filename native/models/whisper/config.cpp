#include "models/whisper/config.h"

#include <nlohmann/json.hpp>

#include "models/loader.h"

namespace syrinx::whisper {
namespace {

using nlohmann::json;

int within(const std::filesystem::path& path, const json& value, int least, int most) {
  const auto number = value.get<int64_t>();
  if (number >= least && number <= most) return static_cast<int>(number);
  throw BadFile(path, value.dump() + " lies outside " + std::to_string(least) + " to " + std::to_string(most));
}

void readSizes(const std::filesystem::path& path, Config& config) {
  readJson(path, [&](const json& file) {
    const auto size = [&](const std::string& name, int least, int most) {
      return within(path, file.at(name), least, most);
    };
    const auto stack = [&](const std::string& name) {
      return Config::Stack{size(name + "_layers", 1, 64), size(name + "_attention_heads", 1, 64),
                           size(name + "_ffn_dim", 16, 1 << 14)};
    };
    config.channels = size("d_model", 16, 4096);
    config.melBins = size("num_mel_bins", 16, 256);
    config.vocabularySize = size("vocab_size", 257, 1 << 17);
    config.mostTokens = size("max_target_positions", 64, 4096);
    config.encoder = stack("encoder");
    config.decoder = stack("decoder");
  });
}

void readTokens(const std::filesystem::path& path, Config& config) {
  readJson(path, [&](const json& file) {
    const auto token = [&](const json& id) { return within(path, id, 0, config.vocabularySize - 1); };
    config.end = within(path, file.at("eos_token_id"), 256, config.vocabularySize - 1);
    config.start = token(file.at("decoder_start_token_id"));
    config.previous = token(file.at("prev_sot_token_id"));
    config.noTimestamps = within(path, file.at("no_timestamps_token_id"), config.end, config.vocabularySize - 1);
    for (const json& id : file.at("suppress_tokens")) config.suppressed.push_back(token(id));

    config.alignmentHeads.resize(config.decoder.layers);
    for (const json& pair : file.at("alignment_heads")) {
      const int layer = within(path, pair.at(0), 0, config.decoder.layers - 1);
      config.alignmentHeads[layer].push_back(within(path, pair.at(1), 0, config.decoder.heads - 1));
    }
    if (file.at("alignment_heads").empty()) throw BadFile(path, "there are no alignment heads");

    if (!file.at("is_multilingual").get<bool>()) return;
    config.transcribe = token(file.at("task_to_id").at("transcribe"));
    config.translate = token(file.at("task_to_id").at("translate"));
    for (const auto& [name, id] : file.at("lang_to_id").items()) {
      std::string code = name;
      std::erase_if(code, [](char letter) { return letter < 'a' || letter > 'z'; });  // It is written <|en|>.
      config.languages[code == "jw" ? "jv" : code] = token(id);                       // Javanese, as BCP 47 has it.
    }
  });
}

}  // namespace

Config Config::read(const std::filesystem::path& directory) {
  Config config;
  readSizes(directory / "config.json", config);
  readTokens(directory / "generation_config.json", config);
  return config;
}

}  // namespace syrinx::whisper
