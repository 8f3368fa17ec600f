#pragma once

#include "models/kokoro/calibration.h"

namespace syrinx::kokoro {

// Predicts the statistics that the vocoder's norms would take over a whole sentence, before any of it is rendered.
// They are a weighted sum of those in the calibration lines, with weights from kernel ridge regression on the voice and
// on the summary of the vocoder's input. Going by voice and length alone costs about 0.25 in PESQ.
class Forecast {
 public:
  Forecast(Loader& loader, const std::vector<Observation>& observations, std::vector<int> voiceOfLine,
           const std::string& version);

  // Rows kMean and kVariance, of kUnitChannels.
  Tensor predict(int voice, const Vocoder::Input& input) const;

 private:
  void standardize(std::span<float> summary) const;
  std::vector<double> similarities(int voice, std::span<const float> summary) const;

  Ops& ops_;
  int lines_;
  std::vector<int> voiceOfLine_;  // In order.
  std::vector<float> centre_, scale_;
  std::vector<float> summaries_;  // Standardised, a row for each line.
  std::vector<double> factor_;    // Cholesky's, of the lines' similarities to each other.
  Filter statistics_;             // From a weight for each line to their weighted sum.
};

}  // namespace syrinx::kokoro
