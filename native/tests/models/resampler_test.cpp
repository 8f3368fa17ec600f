#include "models/resampler.h"

#include <cmath>
#include <numbers>

#include "tests/support/trials.h"

namespace syrinx {
namespace {

std::vector<float> tone(double hertz, int rate, int count) {
  std::vector<float> samples;
  for (int at = 0; at < count; ++at) samples.push_back(std::sin(2 * std::numbers::pi * hertz * at / rate));
  return samples;
}

// Away from the ends, where the tone breaks off.
float largestDifference(const std::vector<float>& one, const std::vector<float>& other) {
  float largest = 0;
  for (size_t at = 200; at + 200 < one.size(); ++at) largest = std::max(largest, std::abs(one[at] - other.at(at)));
  return largest;
}

TEST_CASE("a resampled tone keeps its pitch, level and phase, and gains no other") {
  for (const int from : {16'000, 22'050, 24'000, 44'100}) {
    const Resampler resampler(testedOps(), from, 24'000);
    for (const double share : {0.02, 0.5, 0.9}) {
      CAPTURE(from);
      const double hertz = share * std::min(from, 24'000) / 2;
      const std::vector<float> made = Resampler::Stream(resampler).push(tone(hertz, from, from / 10), true);
      REQUIRE(made.size() == 2400);
      CHECK(largestDifference(made, tone(hertz, 24'000, 2400)) < 2e-4);
    }
  }
}

TEST_CASE("a tone that the lower rate cannot hold is removed") {
  const Resampler resampler(testedOps(), 44'100, 24'000);
  const std::vector<float> made = Resampler::Stream(resampler).push(tone(12'100, 44'100, 4410), true);
  CHECK(largestDifference(made, std::vector<float>(2400)) < 1e-4);
}

TEST_CASE("resampling in pieces gives what resampling the whole does") {
  const Resampler resampler(testedOps(), 22'050, 24'000);
  forSeeds(20, [&](Random& random) {
    const std::vector<float> samples = random.reals(random.between(1, 2000));
    const std::vector<float> whole = Resampler::Stream(resampler).push(samples, true);
    CHECK(whole.size() == samples.size() * 160 / 147);
    Resampler::Stream stream(resampler);
    std::vector<float> joined;
    for (std::span<const float> rest = samples; !rest.empty();) {
      const size_t count = std::min<size_t>(rest.size(), random.between(0, 400));
      for (const float sample : stream.push(rest.first(count), count == rest.size())) joined.push_back(sample);
      rest = rest.subspan(count);
    }
    Ops& ops = testedOps();
    checkClose({ops, ops.upload(joined, 1)}, {ops, ops.upload(whole, 1)}, kFp32Tolerance);
  });
}

}  // namespace
}  // namespace syrinx
