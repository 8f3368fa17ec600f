#include "models/families.h"

#include "models/acoustics/acoustics.h"
#include "models/campplus/campplus.h"
#include "models/gtcrn/gtcrn.h"
#include "models/kokoro/kokoro.h"
#include "models/parakeet/parakeet.h"
#include "models/piper/piper.h"
#include "models/pyannote/pyannote.h"
#include "models/whisper/whisper.h"

namespace syrinx {

std::unique_ptr<Model> loadModel(const std::string& family, Ops& ops, const LoadSettings& settings) {
  if (family == "parakeet") return parakeet::load(ops, settings);
  if (family == "whisper") return whisper::load(ops, settings);
  if (family == "kokoro") return kokoro::load(ops, settings);
  if (family == "piper") return piper::load(ops, settings);
  if (family == "pyannote") return pyannote::load(ops, settings);
  if (family == "campplus") return campplus::load(ops, settings);
  if (family == "gtcrn") return gtcrn::load(ops, settings);
  if (family == "acoustics") return acoustics::makeMeter(ops);
  if (family == "downsampler") return acoustics::makeDownsampler(ops);
  throw std::invalid_argument("there is no model family \"" + family + "\"");
}

}  // namespace syrinx
