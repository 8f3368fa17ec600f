#include "models/kokoro/excitation.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/model.h"

namespace syrinx::kokoro {
namespace {

constexpr float kLowestVoiced = 10;  // Hertz.
constexpr float kAmplitude = 0.1f;
constexpr double kTurn = 2 * std::numbers::pi;
// The mix takes this many samples in a row, each harmonic's side by side, because one output would waste the vectors.
constexpr int kGroup = 16;

// Where there is no pitch the source is constant, and the angles of its empty bins would be those of rounding errors,
// which differ between processors and change the sound of consonants. A faint floor gives them ONNX Runtime's.
constexpr float kFloor = 4e-7f;
constexpr float kFloorAngles[kBins] = {1.571f, -1.571f, 2.490f,  -2.125f, 0.793f, -2.129f,
                                       0.173f, 2.927f,  -1.345f, 2.736f,  -1.547f};

Pointwise addFloor(Ops& ops, float (*component)(float)) {
  std::vector<float> floor(kPaddedBins);
  std::ranges::transform(kFloorAngles, floor.begin(), [&](float angle) { return kFloor * component(angle); });
  return {.shift = ops.upload(floor, kPaddedBins)};
}

}  // namespace

Excitation::Excitation(Loader& loader)
    : ops_(loader.ops()),
      stft_(ops_, hannWindow(kWindow, kWindow), kWindow, kHop, kPaddedBins),
      realFloor_(addFloor(ops_, cosf)),
      imaginaryFloor_(addFloor(ops_, sinf)) {
  mix_ = loader.filter("excitation", {kHarmonics * kGroup, kGroup}, Arithmetic::kFp32, [&] {
    const auto shares = loader.read("/decoder/decoder/generator/m_source/l_linear/MatMul:1", {kHarmonics});
    const float bias = loader.read("decoder.decoder.generator.m_source.l_linear.bias", {1})[0];
    FilterWeights mix{std::vector<float>(kGroup * kHarmonics * kGroup), std::vector<float>(kGroup, bias)};
    for (int sample = 0; sample < kGroup; ++sample) {
      for (int harmonic = 0; harmonic < kHarmonics; ++harmonic) {
        mix.weights[(sample * kHarmonics + harmonic) * kGroup + sample] = kAmplitude * shares[harmonic];
      }
    }
    return mix;
  });
}

// In fp32 and unwrapped, as the reference has it. Its rounding stands in for the noise that the model was trained with.
Excitation::Track Excitation::follow(std::span<const float> pitch) {
  Track track;
  for (const float hertz : pitch) track.voicing.push_back(hertz > kLowestVoiced);
  for (int harmonic = 0; harmonic < kHarmonics; ++harmonic) {
    float turns = 0;
    for (const float hertz : pitch) {
      const float perSample = hertz * static_cast<float>(harmonic + 1) / kSynthesisRate;
      turns += perSample - std::floor(perSample);
      track.phases[harmonic].push_back(turns * static_cast<float>(kTurn) * kSamplesPerFrame);
    }
  }
  return track;
}

Tensor Excitation::spectrum(const Track& track, Span rows) const {
  const int frames = static_cast<int>(track.voicing.size()), last = frames * kSamplesPerFrame - 1;
  const int first = rows.begin * kHop - kWindow / 2, count = stft_.samplesFor(rows.size());
  std::vector<float> phases(roundUp(count, kGroup) * kHarmonics);
  for (int at = 0; at < count; ++at) {
    const int sample = last - std::abs(last - std::abs(first + at));  // Mirrored at both ends.
    if (!track.voicing[sample / kSamplesPerFrame]) continue;
    const float place = std::clamp((sample + 0.5f) / kSamplesPerFrame - 0.5f, 0.f, frames - 1.f);
    const int before = static_cast<int>(place), after = std::min(before + 1, frames - 1);
    const float share = place - before;
    float* const out = &phases[at / kGroup * kGroup * kHarmonics + at % kGroup];
    for (int harmonic = 0; harmonic < kHarmonics; ++harmonic) {
      const double phase = (1 - share) * track.phases[harmonic][before] + share * track.phases[harmonic][after];
      // Adding and taking away 1.5 · 2⁵² leaves the whole turns.
      out[harmonic * kGroup] = static_cast<float>(phase - kTurn * ((phase * (1 / kTurn) + 0x1.8p52) - 0x1.8p52));
    }
  }
  const Tensor mixed = ops_.convolveFused(ops_.upload(phases, kHarmonics * kGroup), mix_,
                                          {.before = {Activation::kSin}, .after = {Activation::kTanh}});
  const Stft::Spectrum bare = stft_.transform(mixed.reshaped(1).sliceRows({0, count}));
  const Tensor real = ops_.pointwise(bare.real, realFloor_),
               imaginary = ops_.pointwise(bare.imaginary, imaginaryFloor_);
  return ops_.joinChannels(
      {ops_.combine(real, Combination::kMagnitude, imaginary), ops_.combine(real, Combination::kAngle, imaginary)});
}

}  // namespace syrinx::kokoro
