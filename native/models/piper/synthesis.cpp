#include "models/piper/synthesis.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <stdexcept>

namespace syrinx::piper {
namespace {

// A window's edges are rendered twice, and a long one leaves the cache. Each is twice the one before it, so a stream
// stays fed on any machine that is twice as fast as real time. The rounding of int16 follows the cuts, so they are the
// same for every delivery, and so are the samples.
constexpr int kFirstWindow = 32;
constexpr int kLargestWindow = 160;

}  // namespace

Synthesis::Synthesis(const Voice& voice, Spelling spelling, Tensor speaker, float speed)
    : voice_(voice),
      ops_(voice.ops),
      spelling_(std::move(spelling)),
      speaker_(std::move(speaker)),
      stretch_(std::max(1.0, 1.0 / speed)),
      haste_(std::max(1.f, speed)),
      resampled_(voice.resampler) {}

void Synthesis::step(std::span<Task* const>) {
  if (frames_) {
    renderWindow();
  } else if (latents_[0]) {
    advanceFlow();
  } else {
    plan();
  }
}

void Synthesis::plan() {
  // Seeded by what is said, so that the same request gives the same audio.
  std::seed_seq seed(spelling_.tokens.begin(), spelling_.tokens.end());
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  std::vector<float> noise(2 * spelling_.tokens.size());
  for (float& value : noise) value = voice_.config.lengthNoise * normal(random);

  const Encoder::Encoding encoding = voice_.encoder.encode(spelling_.tokens);
  std::vector<float> lengths = voice_.durations.predict(encoding.hidden, speaker_, noise);
  for (float& length : lengths) length *= voice_.config.lengthScale;
  const std::vector<int> frames = framesOf(lengths, stretch_);
  time(frames);

  std::vector<int> tokens, draws;
  for (int token = 0; const int count : frames) tokens.insert(tokens.end(), count, token++);
  while (draws.size() < tokens.size()) draws.push_back(random() % voice_.noise.rows());
  const Tensor deviations = ops_.gather(ops_.pointwise(encoding.logDeviations, {Activation::kExp}), tokens);
  const Tensor drawn = ops_.combine(ops_.gather(encoding.means, tokens), Combination::kAdd,
                                    ops_.combine(deviations, Combination::kMultiply, ops_.gather(voice_.noise, draws)));
  latents_ = {drawn.part(0, 2), drawn.part(1, 2)};
}

void Synthesis::time(const std::vector<int>& frames) {
  std::vector<int> before(frames.size());
  std::exclusive_scan(frames.begin(), frames.end(), before.begin(), 0);
  const double frameSeconds = voice_.vocoder.samplesPerFrame() / haste_ / voice_.config.sampleRate;
  for (const double start : spelling_.starts) {
    const int token = static_cast<int>(start);
    timing_.push_back(static_cast<float>((before[token] + (start - token) * frames[token]) * frameSeconds));
  }
}

void Synthesis::advanceFlow() {
  voice_.flow.apply(couplings_++, latents_, speaker_);
  if (couplings_ < Flow::kCouplings) return;
  const std::vector<int> kept = keptRows(latents_[0].rows(), haste_);
  frames_ = voice_.vocoder.begin(ops_.gather(ops_.joinChannels({latents_[0], latents_[1]}), kept), speaker_);
  latents_ = {};
}

void Synthesis::renderWindow() {
  const int breadth = ops_.describe().breadth;
  // A short remainder joins the last window, rather than pay for edges of its own.
  const int size = std::min(kFirstWindow + next_ * breadth, kLargestWindow * breadth), left = frames_.rows() - next_;
  const Span window{next_, next_ + (left < size + size / 3 ? left : size)};
  next_ = window.end;
  audio_ = resampled_.push(voice_.vocoder.render(frames_, window), finished());
  if (!std::isfinite(std::reduce(audio_.begin(), audio_.end()))) {
    throw std::runtime_error("the voice's weights are damaged: its samples are not finite");
  }
  if (audio_.size() < kFadeSamples) return;
  if (window.begin == 0) fade(audio_.begin());
  if (finished()) fade(audio_.rbegin());
}

}  // namespace syrinx::piper
