#include "models/kokoro/forecast.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace syrinx::kokoro {
namespace {

// The kernel's terms, in units of the summaries' variance within one voice.
constexpr double kShared = 100;
constexpr double kSameVoice = 30;
constexpr double kNoise = 0.1;

// In place, leaving the lower triangle.
void factorize(std::vector<double>& matrix, int size) {
  for (int row = 0; row < size; ++row) {
    double* const own = &matrix[row * size];
    for (int column = 0; column <= row; ++column) {
      const double* const other = &matrix[column * size];
      const double rest = own[column] - std::inner_product(own, own + column, other, 0.0);
      own[column] = column == row ? std::sqrt(rest) : rest / other[column];
    }
  }
}

void solve(const std::vector<double>& factor, std::vector<double>& x) {
  const int size = static_cast<int>(x.size());
  for (int row = 0; row < size; ++row) {
    for (int column = 0; column < row; ++column) x[row] -= factor[row * size + column] * x[column];
    x[row] /= factor[row * size + row];
  }
  for (int row = size - 1; row >= 0; --row) {
    x[row] /= factor[row * size + row];
    for (int column = 0; column < row; ++column) x[column] -= factor[row * size + column] * x[row];
  }
}

}  // namespace

Forecast::Forecast(Loader& loader, const std::vector<Observation>& observations, std::vector<int> voiceOfLine,
                   const std::string& version)
    : ops_(loader.ops()),
      lines_(static_cast<int>(observations.size())),
      voiceOfLine_(std::move(voiceOfLine)),
      centre_(kSummarySize),
      scale_(kSummarySize) {
  for (const Observation& seen : observations) {
    for (int at = 0; at < kSummarySize; ++at) centre_[at] += seen.summary[at] / lines_;
  }
  // Means and logs both come to count in standard deviations of their channel.
  for (int channel = 0; channel < kChannels; ++channel) {
    scale_[channel] = std::exp(-centre_[kChannels + channel] / 2);
    scale_[kChannels + channel] = 0.5f;
  }
  double spread = 0;
  for (int line = 0; line < lines_; ++line) {
    const auto own = std::ranges::equal_range(voiceOfLine_, voiceOfLine_[line]);
    const auto voice = std::span(observations).subspan(own.begin() - voiceOfLine_.begin(), own.size());
    for (int at = 0; at < kSummarySize; ++at) {
      float mean = 0;
      for (const Observation& other : voice) mean += other.summary[at] / voice.size();
      spread += std::pow((observations[line].summary[at] - mean) * scale_[at], 2) / lines_;
    }
  }
  for (float& scale : scale_) scale /= static_cast<float>(std::sqrt(spread));

  for (const Observation& seen : observations) {
    append(summaries_, seen.summary);
    standardize(std::span(summaries_).last(kSummarySize));
  }
  for (int line = 0; line < lines_; ++line) {
    std::vector<double> row = similarities(voiceOfLine_[line], std::span(summaries_).subspan(line * kSummarySize));
    row[line] += kNoise;
    factor_.insert(factor_.end(), row.begin(), row.end());
  }
  factorize(factor_, lines_);

  const auto gather = [&] {
    std::vector<float> byLine;
    for (const Observation& seen : observations) append(byLine, seen.statistics);
    return FilterWeights{transposed(byLine, lines_)};
  };
  statistics_ = loader.filter("forecast", {lines_, 2 * kUnitChannels}, Arithmetic::kFp32, gather, version);
}

Tensor Forecast::predict(int voice, const Vocoder::Input& input) const {
  std::vector<float> summary = summarizeInput(ops_, input);
  standardize(summary);
  std::vector<double> weights = similarities(voice, summary);
  solve(factor_, weights);
  const Tensor both =
      ops_.convolve(ops_.upload(std::vector<float>(weights.begin(), weights.end()), lines_), statistics_);
  return ops_.joinChannels({both.part(0, 2), ops_.pointwise(both.part(1, 2), {Activation::kExp})})
      .reshaped(kUnitChannels);
}

void Forecast::standardize(std::span<float> summary) const {
  for (int at = 0; at < kSummarySize; ++at) summary[at] = (summary[at] - centre_[at]) * scale_[at];
}

std::vector<double> Forecast::similarities(int voice, std::span<const float> summary) const {
  std::vector<double> result;
  for (int line = 0; line < lines_; ++line) {
    const float* const other = &summaries_[line * kSummarySize];
    const double alike = std::transform_reduce(other, other + kSummarySize, summary.begin(), 0.0);
    result.push_back(kShared + (voiceOfLine_[line] == voice ? kSameVoice : 0) + alike);
  }
  return result;
}

}  // namespace syrinx::kokoro
