#pragma once

#include "core/model.h"
#include "models/loader.h"
#include "models/parakeet/config.h"

namespace syrinx::parakeet {

// Greedy token-and-duration decoding (Xu et al. 2023, "Efficient Sequence Transduction by Jointly Predicting Tokens
// and Durations"): at each frame the joint network names a token or the blank, and how many frames to move on.
class Transducer {
 public:
  // Where one recording stands.
  struct Search {
    Tensor frames;
    int frame = 0;
    int tokensAtFrame = 0;
    std::vector<Token> tokens = {};
    std::vector<Tensor> hidden = {}, cells = {};  // A row for each layer of the predictor.
    Tensor prediction = {};                       // Absent until the predictor has seen the last token.

    bool finished() const { return frame >= frames.rows(); }
  };

  Transducer(Loader& loader, const Config& config);

  Search begin(const Tensor& encoded) const;
  // Makes one decision for each search. None may be finished.
  void advance(std::span<Search* const> searches) const;

 private:
  void predict(std::span<Search* const> searches) const;
  void follow(Search& search, Choice token, int duration) const;

  Ops& ops_;
  Config config_;
  Tensor embedding_;
  std::vector<Filter> gates_;
  Filter fromEncoder_, fromPredictor_, joint_;
};

}  // namespace syrinx::parakeet
