#include "models/piper/config.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/model.h"
#include "core/require.h"
#include "models/loader.h"
#include "models/resampler.h"

namespace syrinx::piper {
namespace {

using nlohmann::json;

constexpr size_t kMostTokensInSound = 4;

void append(std::vector<int>& tokens, const std::vector<int>& more) {
  tokens.insert(tokens.end(), more.begin(), more.end());
}

bool isOneCodePoint(const std::string& text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; }) == 1;
}

json optional(const json& object, const char* name, const json& otherwise) {
  return object.contains(name) && !object[name].is_null() ? object[name] : otherwise;
}

}  // namespace

Alphabet::Alphabet(const json& config) {
  const json& map = config.at("phoneme_id_map");
  const auto tokensOf = [&](const json& symbols) {
    std::vector<int> tokens;
    for (const json& symbol : symbols) append(tokens, map.at(symbol.get<std::string>()));
    require(!tokens.empty() && tokens.size() <= kMostTokensInSound && std::ranges::min(tokens) >= 0,
            "each phoneme must have one to four ids, none of them negative");
    highestToken_ = std::max(highestToken_, std::ranges::max(tokens));
    return tokens;
  };
  opening_ = tokensOf({"^"}), blank_ = tokensOf({"_"}), closing_ = tokensOf({"$"});

  json readings = optional(config, "phoneme_map", json::object());
  for (const auto& entry : map.items()) readings.emplace(entry.key(), json::array({entry.key()}));
  for (const auto& [symbol, reading] : readings.items()) {
    if (!isOneCodePoint(symbol) || symbol == "^" || symbol == "_" || symbol == "$") continue;
    runs_[{static_cast<int>(symbols_.size())}] = tokensOf(reading);
    symbols_.push_back(symbol);
  }
  for (const json& cluster : optional(config, "vowel_clusters", json::array())) {
    std::vector<int> run;
    std::string joined;
    for (const std::string& symbol : cluster.get<std::vector<std::string>>()) {
      run.push_back(static_cast<int>(std::ranges::find(symbols_, symbol) - symbols_.begin()));
      joined += symbol;
    }
    runs_[run] = tokensOf({joined});
    longestRun_ = std::max(longestRun_, run.size());
  }
}

Spelling Alphabet::spell(std::span<const int> phonemes) const {
  for (const int phoneme : phonemes) {
    require(0 <= phoneme && phoneme < std::ssize(symbols_), "a phoneme must be one of the voice's");
  }
  Spelling spelling;
  const auto add = [&](const std::vector<int>& own, const std::vector<int>& blank) {
    const int begin = static_cast<int>(spelling.tokens.size());
    append(spelling.tokens, own);
    append(spelling.tokens, blank);
    return Span{begin, static_cast<int>(spelling.tokens.size())};
  };
  add(opening_, blank_);
  while (!phonemes.empty()) {
    std::vector<int> run(phonemes.begin(), phonemes.begin() + std::min(longestRun_, phonemes.size()));
    while (!runs_.contains(run)) run.pop_back();
    const Span sound = add(runs_.at(run), blank_);
    for (double at = 0; at < run.size(); ++at) spelling.starts.push_back(sound.begin + sound.size() * at / run.size());
    phonemes = phonemes.subspan(run.size());
  }
  spelling.starts.push_back(add(closing_, {}).begin);
  return spelling;
}

Config::Config(const std::filesystem::path& path) {
  readJson(path, [&](const json& config) {
    try {
      alphabet = Alphabet(config);
    } catch (const std::invalid_argument& error) {
      throw BadFile(path, error.what());
    }
    sampleRate = config.at("audio").at("sample_rate");
    const json inference = optional(config, "inference", json::object());
    lengthScale = optional(inference, "length_scale", lengthScale);
    soundNoise = optional(inference, "noise_scale", soundNoise);
    lengthNoise = optional(inference, "noise_w", lengthNoise);
  });
  if (sampleRate < 8'000 || sampleRate > 48'000 || !Resampler::supports(sampleRate, kSynthesisRate)) {
    throw BadFile(path, "a sample rate of " + std::to_string(sampleRate) + " Hz is not supported");
  }
  if (lengthScale < 0.1f || lengthScale > 4) throw BadFile(path, "length_scale must be from 0.1 to 4");
  if (std::min(soundNoise, lengthNoise) < 0 || std::max(soundNoise, lengthNoise) > 4) {
    throw BadFile(path, "noise_scale and noise_w must be from 0 to 4");
  }
}

}  // namespace syrinx::piper
