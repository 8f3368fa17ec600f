#include "models/kokoro/calibration.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "models/kokoro/rehearsal.h"

namespace syrinx::kokoro {
namespace {

std::vector<float> logVariances(Ops& ops, const Tensor& statistics) {
  return ops.download(ops.pointwise(statistics.sliceRow(kVariance), {Activation::kLog, kNormEpsilon}));
}

void observeLine(const Planner& planner, const Vocoder& vocoder, const Style& style, const Line& line,
                 Observation& seen) {
  Ops& ops = planner.ops;
  Plan plan(planner, line.phonemes, style, line.speed);
  while (!plan.complete()) plan.advance();
  std::ranges::copy(summarizeInput(ops, plan.input()), seen.summary);

  vocoder.render(plan.input(), plan.allFrames(), [&](int unit, const Tensor& x) {
    const int first = Vocoder::firstChannelOf(unit), channels = x.channels();
    const Tensor statistics = ops.summarize(x);
    std::ranges::copy(ops.download(statistics.sliceRow(kMean)), seen.statistics + first);
    std::ranges::copy(logVariances(ops, statistics), seen.statistics + kUnitChannels + first);

    const Pointwise activation = vocoder.activation(unit, plan.timbre(), statistics);
    const std::vector<float> after = ops.download(ops.summarize(ops.pointwise(x, activation)));
    for (int at = 0; at < channels; ++at) {
      seen.ranges[first + at] = {after[kLowest * channels + at], after[kHighest * channels + at],
                                 after[kMean * channels + at]};
    }
    return activation;
  });
}

}  // namespace

std::vector<float> summarizeInput(Ops& ops, const Vocoder::Input& input) {
  const Tensor statistics = ops.summarize(input.frames);
  std::vector<float> summary = ops.download(statistics.sliceRow(kMean));
  append(summary, logVariances(ops, statistics));
  return summary;
}

std::vector<Observation> observe(Loader& loader, const Planner& planner, const std::vector<Voice>& voices,
                                 const std::vector<std::string>& vocabulary) {
  std::optional<Vocoder> vocoder;  // In floating point, and only if some voice is new.
  std::vector<Observation> observations(voiceOfEachLine(voices).size());
  size_t done = 0;
  for (const Voice& voice : voices) {
    const auto own = std::span(observations).subspan(done, lineCount(voice.name));
    const size_t count = own.size_bytes() / sizeof(float);
    const auto rehearse = [&] {
      if (!vocoder) vocoder.emplace(loader, nullptr);
      for (int at = 0; const Line& line : rehearsalLines(voice.name, vocabulary)) {
        const Style style = styleOf(voices, only(voice.name), line.phonemes.size());
        observeLine(planner, *vocoder, style, line, own[at++]);
      }
      std::vector<float> floats(count);
      std::memcpy(floats.data(), own.data(), own.size_bytes());
      return floats;
    };
    const std::vector<float> floats = loader.derive("calibration." + voice.name, count, rehearse, voice.version);
    std::memcpy(static_cast<void*>(own.data()), floats.data(), own.size_bytes());
    done += own.size();
    loader.report(done / (observations.size() + 1.0));
  }
  return observations;
}

std::vector<int> voiceOfEachLine(const std::vector<Voice>& voices) {
  std::vector<int> indices;
  for (int index = 0; const Voice& voice : voices) indices.insert(indices.end(), lineCount(voice.name), index++);
  return indices;
}

std::vector<ChannelRange> rangesOf(int unit, const std::vector<Observation>& observations) {
  // Letting the wildest lines clip a little gives all the others finer steps.
  constexpr double kClippedLines = 0.03;
  const size_t skipped = static_cast<size_t>(kClippedLines * observations.size());
  std::vector<ChannelRange> ranges;
  for (int channel = Vocoder::firstChannelOf(unit); channel < Vocoder::firstChannelOf(unit + 1); ++channel) {
    std::vector<float> lows, highs;
    float mean = 0;
    for (const Observation& seen : observations) {
      lows.push_back(seen.ranges[channel].low);
      highs.push_back(seen.ranges[channel].high);
      mean += seen.ranges[channel].mean / observations.size();
    }
    // A total order, which holds even if damaged weights have made some of these not numbers.
    const auto below = [](float a, float b) { return std::strong_order(a, b) < 0; };
    std::ranges::sort(lows, below);
    std::ranges::sort(highs, below);
    ranges.push_back({lows[skipped], highs[highs.size() - 1 - skipped], mean});
  }
  return ranges;
}

}  // namespace syrinx::kokoro
