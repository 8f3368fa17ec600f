#include "models/kokoro/synthesis.h"

#include <algorithm>
#include <cmath>

#include "models/vocoding.h"

namespace syrinx::kokoro {
namespace {

constexpr int kFramesPerSecond = kSynthesisRate / kSamplesPerFrame;

// A window's edges are rendered twice, and a long one leaves the cache. Each is twice the one before it, so a stream
// that starts at once stays fed on any machine that is twice as fast as real time.
constexpr int kFirstHurriedWindow = kFramesPerSecond / 4;
constexpr int kLargestWindow = 5 * kFramesPerSecond / 2;

// Nearly all that a forecast gets wrong is heard through the first stage, and it errs most in short sentences. Taking
// that stage whole, with its true statistics, delays the first sound by a third of the sentence's work.
constexpr int kLongestWholeInStream = 7 * kFramesPerSecond / 2;
constexpr int kLongestWhole = 15 * kFramesPerSecond;

constexpr float kAudible = 0.001f;  // -60 dB.

}  // namespace

Synthesis::Synthesis(Parts parts, Plan plan, Delivery delivery)
    : parts_(parts),
      plan_(std::move(plan)),
      delivery_(delivery),
      breadth_(parts.ops.describe().breadth),
      window_(delivery == Delivery::kHurriedStream ? kFirstHurriedWindow : kLargestWindow * breadth_) {}

void Synthesis::step(std::span<Task* const>) {
  const auto measured = [&](int unit, const Tensor& x) {
    return parts_.vocoder.activation(unit, plan_.timbre(), parts_.ops.summarize(x));
  };
  if (!plan_.complete()) {
    plan_.advance();
  } else if (!parts_.forecast) {
    audio_ = parts_.vocoder.render(plan_.input(), plan_.allFrames(), measured);
    time(plan_.allFrames());
    finished_ = true;
  } else if (takesFirstStageWhole() && !firstStage_.complete()) {
    parts_.vocoder.advance(firstStage_, plan_.input(), measured);
  } else {
    if (activations_.empty()) prepareWindows();
    renderWindow();
  }
}

bool Synthesis::takesFirstStageWhole() const {
  if (!plan_.style().voice) return true;  // A blend has rehearsed no lines, so it has no forecast.
  return plan_.allFrames().size() <= (delivery_ == Delivery::kWhole ? kLongestWhole : kLongestWholeInStream);
}

void Synthesis::prepareWindows() {
  firstStage_.input = {};
  activations_.resize(Vocoder::kUnits);
  const Style& style = plan_.style();
  const auto fix = [&](int unit, const Tensor& statistics) {
    return activations_[unit] = parts_.vocoder.activation(unit, plan_.timbre(), statistics);
  };
  if (style.voice) {
    const Tensor statistics = parts_.forecast->predict(*style.voice, plan_.input());
    for (int unit = firstStage_.complete() ? Vocoder::kFirstStageUnits : 0; unit < Vocoder::kUnits; ++unit) {
      fix(unit, statistics.sliceChannels({Vocoder::firstChannelOf(unit), Vocoder::firstChannelOf(unit + 1)}));
    }
  } else {
    const auto measured = [&](int unit, const Tensor& x) { return fix(unit, parts_.ops.summarize(x)); };
    parts_.vocoder.survey(plan_.input(), measured, firstStage_.output);
  }
  spoken_ = plan_.spokenFrames();
  next_ = spoken_.begin;
}

void Synthesis::renderWindow() {
  // A short remainder joins the last window, rather than pay for edges of its own.
  const int left = spoken_.end - next_;
  const Span frames{next_, next_ + (left < window_ + window_ / 4 ? left : window_)};
  const auto forecast = [&](int unit, const Tensor&) { return activations_[unit]; };
  audio_ = parts_.vocoder.render(plan_.input(), frames, forecast, firstStage_.output);
  next_ = frames.end;
  window_ = std::min(2 * window_, kLargestWindow) * breadth_;
  finished_ = next_ == spoken_.end;
  if (frames.begin == spoken_.begin) {
    startAtOnset();
    time(spoken_);
  }
  if (!finished_) return;
  fade(audio_.rbegin());
  audio_.resize(audio_.size() + skippedSamples_);  // So that the length is the same for every delivery.
}

// Looks no further than the smallest window, so that the result is the same however the sentence is cut.
void Synthesis::startAtOnset() {
  const auto limit = audio_.begin() + std::min<size_t>(audio_.size(), kFirstHurriedWindow * kSamplesPerFrame);
  const auto onset = std::find_if(audio_.begin(), limit, [](float sample) { return std::abs(sample) > kAudible; });
  if (onset != limit && onset - audio_.begin() > kFadeSamples) skippedSamples_ = onset - audio_.begin() - kFadeSamples;
  audio_.erase(audio_.begin(), audio_.begin() + skippedSamples_);
  fade(audio_.begin());
}

// `frames` are those that the listener gets.
void Synthesis::time(Span frames) {
  for (const int onset : plan_.onsets()) {
    const int sample = (onset - frames.begin) * kSamplesPerFrame - static_cast<int>(skippedSamples_);
    timing_.push_back(static_cast<float>(std::clamp(sample, 0, frames.size() * kSamplesPerFrame)) / kSynthesisRate);
  }
}

}  // namespace syrinx::kokoro
