// Whole models in fp32, on the back end and on the reference.

#include <algorithm>
#include <cmath>

#include "models/families.h"
#include "tests/support/reference_ops.h"
#include "tests/support/running.h"
#include "tests/support/seeded_models.h"
#include "tests/support/trials.h"

namespace syrinx {
namespace {

std::filesystem::path modelsFolder() {
  const char *const chosen = std::getenv("SYRINX_MODELS_DIR"), *const home = std::getenv("HOME");
  return chosen ? chosen : std::filesystem::path(home ? home : "") / ".cache/syrinx/models";
}

// The published weights that are small enough to bring to any machine. Without them their tests are skipped.
const std::filesystem::path kSegmenter = modelsFolder() / "pyannote-segmentation-3";
const std::filesystem::path kPiper = modelsFolder() / "piper-v1/en_US-ljspeech-medium.onnx";

void checkSameHearing(const std::function<Hearing(Ops&)>& hear) {
  const Hearing actual = hear(testedOps()), expected = hear(referenceOps());
  REQUIRE(expected.tokens.size() > 5);
  REQUIRE(textOf(actual) == textOf(expected));
  for (size_t at = 0; const Token& token : expected.tokens) {
    CHECK(actual.tokens[at++].probability / token.probability == doctest::Approx(1).epsilon(1e-3));
  }
}

// The error is a share of the signal, both as root mean squares.
void checkSameSignal(double mostError, const std::function<std::vector<float>(Ops&)>& make) {
  const std::vector<float> actual = make(testedOps()), expected = make(referenceOps());
  REQUIRE(actual.size() == expected.size());
  double error = 0, signal = 0;
  for (size_t at = 0; const double wanted : expected)
    error += std::pow(actual[at++] - wanted, 2), signal += wanted * wanted;
  CHECK(std::sqrt(error / signal) < mostError);
}

TEST_CASE("a small Parakeet hears what its twin hears") {
  checkSameHearing(
      [](Ops& ops) { return hearAlone(ops, *seeded::parakeet(ops, seeded::Size::kSmall, true), seeded::sound(1.7)); });
}

TEST_CASE("a small Whisper hears what its twin hears") {
  checkSameHearing(
      [](Ops& ops) { return hearAlone(ops, *seeded::whisper(ops, seeded::Size::kSmall, true), seeded::sound(0.3)); });
}

TEST_CASE("Kokoro says what its twin says") {
  checkSameSignal(1e-2, [](Ops& ops) {
    return runAlone(ops, *seeded::kokoro(ops, true)->synthesize({{50}, "seeded", 1.25f}));
  });
}

TEST_CASE("the published segmenter finds what its twin finds" * doctest::skip(!exists(kSegmenter))) {
  checkSameSignal(1e-3, [](Ops& ops) {
    const auto model = loadModel("pyannote", ops, {.directory = kSegmenter, .exact = true});
    const auto task = dynamic_cast<const Analyzer&>(*model).analyze(seeded::sound(0.5));
    runAlone(ops, *task);
    return task->values();
  });
}

TEST_CASE("a published Piper voice says what its twin says" * doctest::skip(!exists(kPiper))) {
  checkSameSignal(1e-2, [](Ops& ops) {
    const auto model =
        loadModel("piper", ops, {.directory = kPiper.parent_path(), .exact = true, .file = kPiper.filename()});
    const auto& voice = dynamic_cast<const Synthesizer&>(*model);
    const int vowel = static_cast<int>(std::ranges::find(voice.vocabulary(), "a") - voice.vocabulary().begin());
    return runAlone(ops, *voice.synthesize({{vowel}, "0", 2}));
  });
}

}  // namespace
}  // namespace syrinx
