#pragma once

#include "core/model.h"
#include "models/loader.h"
#include "models/parakeet/config.h"
#include "models/parakeet/pieces.h"

namespace syrinx::parakeet {

// Greedy token-and-duration decoding (Xu et al. 2023, "Efficient Sequence Transduction by Jointly Predicting Tokens
// and Durations"): at each frame the joint network names a token or the blank, and how many frames to move on.
class Transducer {
 public:
  // Where one recording stands. A copy can go its own way.
  struct Search {
    Tensor frames;
    std::string script;  // The only one that it may write, if not empty.
    int last;            // The latest token, or the blank.
    int frame = 0;
    int tokensAtFrame = 0;
    std::vector<Token> tokens = {};
    std::vector<Tensor> hidden = {}, cells = {};  // A row for each layer of the predictor.
    Tensor prediction = {};                       // Absent until the predictor has seen the last token.

    bool finished() const { return frame >= frames.rows(); }
  };

  struct Scores {
    Tensor tokens;  // A row of logits for each search.
    std::vector<Choice> best;
    std::vector<int> durations;
  };

  Transducer(Loader& loader, const Config& config, const Pieces& pieces);

  Ops& ops() const { return ops_; }
  const Pieces& pieces() const { return pieces_; }
  int blank() const { return config_.blank(); }

  // The encoder's output as the joint network takes it.
  Tensor hear(const Tensor& encoded) const { return ops_.convolve(encoded, fromEncoder_); }
  Search begin(const Tensor& heard, const std::string& script) const;
  // Makes one decision for each search. None may be finished.
  void advance(std::span<Search* const> searches) const;

  // The two halves of a decision.
  Scores score(std::span<Search* const> searches) const;
  void follow(Search& search, Choice token, int duration) const;

 private:
  void predict(std::span<Search* const> searches) const;

  Ops& ops_;
  Config config_;
  const Pieces& pieces_;
  Tensor embedding_, zeros_;
  std::vector<Filter> gates_;
  Filter fromEncoder_, fromPredictor_, joint_;
};

}  // namespace syrinx::parakeet
