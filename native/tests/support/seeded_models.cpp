#include "tests/support/seeded_models.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "models/kokoro/kokoro.h"
#include "models/kokoro/voices.h"
#include "models/parakeet/parakeet.h"
#include "models/whisper/whisper.h"
#include "tests/support/scratch.h"

namespace syrinx::seeded {
namespace {

using nlohmann::json;

// Within ±1, by SplitMix64, so that any part of a tensor can be made by itself.
float noise(uint64_t place) {
  uint64_t bits = place * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return static_cast<float>(bits >> 40) * 0x1p-23f - 1;
}

// The biases that fix how much a model decodes.
float steering(const std::string& name, int64_t at, int64_t size) {
  constexpr float kCertain = 30;
  if (name == "joint.head.bias") return at == size - 3 ? kCertain : 0;
  if (name.ends_with("duration_proj.linear_layer.bias")) return at < 3 ? kCertain : -kCertain;
  if (name == "/encoder/F0_proj/Conv:2") return 150;
  return name == "/encoder/N_proj/Conv:2" ? 5 : 0;
}

std::vector<float> standIn(const std::string& name, const Shape& shape, int64_t first, int64_t count) {
  const int64_t size = std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies()), width = size / shape[0];
  const bool isVector = std::ranges::max(shape) == size && !name.ends_with(":1");
  const bool isGain = name.ends_with("weight") || name.ends_with("gamma") || name.ends_with("running_var") ||
                      name.find(".alpha") != std::string::npos;
  // Strong positions keep Whisper from repeating itself.
  const float reach = isVector ? 0.1f : name.ends_with("embed_positions.weight") ? 2 : 1 / std::sqrt(1.f * width);
  const uint64_t seed = std::hash<std::string>()(name);
  std::vector<float> values(count * width);
  for (int64_t at = first * width; float& value : values) {
    value = reach * noise(seed + at) + (isVector ? isGain + steering(name, at, size) : 0);
    ++at;
  }
  return values;
}

std::string utf8(int code) {
  if (code < 0x80) return {static_cast<char>(code)};
  const char last = static_cast<char>(0x80 | (code & 0x3f));
  if (code < 0x800) return {static_cast<char>(0xc0 | code >> 6), last};
  return {static_cast<char>(0xe0 | code >> 12), static_cast<char>(0x80 | (code >> 6 & 0x3f)), last};
}

// A model's small files, beside a weight file with nothing in it.
class Folder {
 public:
  Folder() {
    using namespace std::string_literals;
    scratch_.write("model.safetensors", "\2\0\0\0\0\0\0\0{}"s);
    scratch_.write("onnx/model.onnx", "\x3a\0"s);
  }

  void write(const std::string& name, const json& content) const { scratch_.write(name, content.dump()); }
  const Scratch& scratch() const { return scratch_; }

  // Numbered pieces follow those that are given.
  void writeTokenizer(std::vector<std::string> pieces, int size) const {
    json vocabulary;
    for (int id = 0; id < size; ++id) vocabulary[id < std::ssize(pieces) ? pieces[id] : "w" + std::to_string(id)] = id;
    write("tokenizer.json", {{"model", {{"vocab", vocabulary}}}});
  }

  LoadSettings settings(bool exact) const { return {.directory = scratch_.path(), .exact = exact, .standIn = standIn}; }

 private:
  Scratch scratch_;
};

}  // namespace

std::unique_ptr<Recognizer> parakeet(Ops& ops, Size size, bool exact) {
  const auto pick = [&](int small, int published) { return size == Size::kSmall ? small : published; };
  const Folder folder;
  const json encoder{{"num_mel_bins", pick(32, 128)},
                     {"subsampling_conv_channels", pick(16, 256)},
                     {"num_hidden_layers", pick(2, 24)},
                     {"hidden_size", pick(64, 1024)},
                     {"num_attention_heads", pick(2, 8)},
                     {"intermediate_size", pick(128, 4096)},
                     {"conv_kernel_size", 9}};
  folder.write("config.json", {{"encoder_config", encoder},
                               {"num_decoder_layers", 2},
                               {"decoder_hidden_size", pick(32, 640)},
                               {"vocab_size", pick(65, 8193)},
                               {"max_symbols_per_step", 10},
                               {"durations", {0, 1, 2, 3, 4}}});
  folder.writeTokenizer({}, pick(65, 8193));
  return parakeet::load(ops, folder.settings(exact));
}

std::unique_ptr<Recognizer> whisper(Ops& ops, Size size, bool exact) {
  const auto pick = [&](int small, int published) { return size == Size::kSmall ? small : published; };
  const int end = pick(2000, 50257), heads = pick(1, 20), expanded = pick(64, 5120), last = pick(1, 3);
  const Folder folder;
  folder.write("config.json", {{"d_model", pick(64, 1280)},
                               {"num_mel_bins", pick(16, 128)},
                               {"vocab_size", end + pick(8, 1609)},
                               {"max_target_positions", 104},
                               {"encoder_layers", pick(1, 32)},
                               {"encoder_attention_heads", heads},
                               {"encoder_ffn_dim", expanded},
                               {"decoder_layers", last + 1},
                               {"decoder_attention_heads", heads},
                               {"decoder_ffn_dim", expanded}});
  json watched;
  for (int index = 0; index < pick(2, 6); ++index) watched.push_back({last - index % 2, index % heads});
  folder.write("generation_config.json", {{"eos_token_id", end},
                                          {"decoder_start_token_id", end + 1},
                                          {"lang_to_id", {{"<|en|>", end + 2}}},
                                          {"task_to_id", {{"translate", end + 3}, {"transcribe", end + 4}}},
                                          {"prev_sot_token_id", end + 5},
                                          {"no_timestamps_token_id", end + 7},
                                          {"is_multilingual", true},
                                          {"suppress_tokens", json::array()},
                                          {"alignment_heads", watched}});
  std::vector<std::string> bytes;
  for (int code = 0x21; code < 0x144; ++code) {
    if (code < 0x7f || (code > 0xa0 && code != 0xad)) bytes.push_back(utf8(code));
  }
  folder.writeTokenizer(bytes, end);
  return whisper::load(ops, folder.settings(exact));
}

std::unique_ptr<Synthesizer> kokoro(Ops& ops, bool exact) {
  const Folder folder;
  std::vector<std::string> symbols{"$", "æ", "ð", "ŋ", "θ", "ᵊ", "ᵻ", "ˈ", "ˌ", "ʤ", "ʧ", " ", "!", ",", ".", "?"};
  for (const Span codes : {Span{'A', 'Z' + 1}, {'a', 'z' + 1}, {0x250, 0x293}}) {
    for (int code = codes.begin; code < codes.end; ++code) symbols.push_back(utf8(code));
  }
  folder.writeTokenizer(symbols, static_cast<int>(symbols.size()));
  const std::vector<float> styles =
      standIn("voice", {kokoro::kMostPhonemes, 2 * kokoro::kStyleChannels}, 0, kokoro::kMostPhonemes);
  folder.scratch().write("voices/seeded.bin",
                         {reinterpret_cast<const char*>(styles.data()), styles.size() * sizeof(float)});
  return kokoro::load(ops, folder.settings(exact));
}

std::vector<float> sound(double seconds, unsigned seed) {
  std::vector<float> samples(static_cast<size_t>(seconds * kRecognitionRate));
  double phase = 0;
  for (uint64_t at = 0; float& sample : samples) {
    phase += 0.2 + 0.15 * std::sin(at * 0.0007 + seed);
    sample = static_cast<float>(0.3 * std::sin(phase) * std::sin(at * 0.001));
    sample += 0.02f * noise(at++ + (uint64_t{seed} << 32));
  }
  return samples;
}

}  // namespace syrinx::seeded
