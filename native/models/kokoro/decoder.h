#pragma once

#include "models/kokoro/prosody.h"

namespace syrinx::kokoro {

// Turns phonemes and their prosody into the vocoder's input. Its norms span the sentence, so it takes all of it.
class Decoder {
 public:
  explicit Decoder(Loader& loader);

  // kChannels for each frame.
  Tensor decode(std::span<const int> phonemes, const Rhythm& rhythm, const Contours& contours,
                const Tensor& style) const;

 private:
  struct TextLayer {
    Filter filter;
    LayerNorm norm;
  };

  Tensor encodeText(std::span<const int> phonemes) const;

  Ops& ops_;
  Tensor symbols_;
  std::vector<TextLayer> textLayers_;
  Lstm textLstm_;
  Filter halvePitch_, halveEnergy_, reminder_;
  StyledBlock first_;
  std::vector<StyledBlock> rest_;
};

}  // namespace syrinx::kokoro
