#include "models/kokoro/decoder.h"

namespace syrinx::kokoro {
namespace {

constexpr int kTextLayers = 3;
constexpr int kBlocks = 4;
constexpr int kWide = 1024;
constexpr int kReminder = 64;
constexpr FilterShape kHalving{.inputs = 1, .outputs = 1, .taps = 3, .stride = 2};
constexpr Arithmetic kArithmetic = Arithmetic::kHalfOrInt16;

const std::string kNode = "/decoder/decoder/";
const std::string kModule = "decoder.decoder.";

}  // namespace

Decoder::Decoder(Loader& loader)
    : ops_(loader.ops()),
      symbols_(loader.tensor("encoder.text_encoder.embedding.weight", kSymbols, kChannels)),
      textLstm_(loader, "/encoder/text_encoder/lstm", kChannels, kArithmetic),
      halvePitch_(loadConvolution(loader, kNode + "F0_conv", kHalving, Arithmetic::kFp32)),
      halveEnergy_(loadConvolution(loader, kNode + "N_conv", kHalving, Arithmetic::kFp32)),
      reminder_(loadConvolution(loader, kNode + "asr_res/asr_res.0", {kChannels, kReminder}, kArithmetic)),
      first_(loader, kNode + "encode", kModule + "encode", {kChannels + 2, kWide}, kArithmetic) {
  for (int index = 0; index < kTextLayers; ++index) {
    const std::string layer = "cnn." + std::to_string(index), norm = "encoder.text_encoder." + layer + ".1.";
    textLayers_.push_back(
        {loadConvolution(loader, "/encoder/text_encoder/" + layer + "/" + layer + ".0", {kChannels, kChannels, 5},
                         kArithmetic),
         {loader.tensor(norm + "gamma", 1, kChannels), loader.tensor(norm + "beta", 1, kChannels), kNormEpsilon}});
  }
  for (int index = 0; index < kBlocks; ++index) {
    const std::string block = "decode." + std::to_string(index);
    const bool last = index == kBlocks - 1;
    rest_.emplace_back(loader, kNode + block, kModule + block,
                       StyledBlock::Layout{kWide + kReminder + 2, last ? kChannels : kWide, last}, kArithmetic);
  }
}

Tensor Decoder::decode(std::span<const int> phonemes, const Rhythm& rhythm, const Contours& contours,
                       const Tensor& style) const {
  const Tensor text = ops_.gather(encodeText(phonemes), rhythm.phonemeOfBeat);
  const Tensor pitch = ops_.convolve(contours.pitch, halvePitch_);
  const Tensor energy = ops_.convolve(contours.energy, halveEnergy_);
  const Tensor reminder = ops_.joinChannels({ops_.convolve(text, reminder_), pitch, energy});
  Tensor x = first_.apply(ops_.joinChannels({text, pitch, energy}), style);
  for (const StyledBlock& block : rest_) x = block.apply(ops_.joinChannels({x, reminder}), style);
  return x;
}

Tensor Decoder::encodeText(std::span<const int> phonemes) const {
  Tensor x = ops_.gather(symbols_, phonemes);
  for (const auto& [filter, norm] : textLayers_) {
    x = ops_.pointwise(ops_.layerNorm(ops_.convolve(x, filter), norm), {Activation::kLeakyRelu, 0.2f});
  }
  return textLstm_.apply(x);
}

}  // namespace syrinx::kokoro
