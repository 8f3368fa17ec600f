#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <random>
#include <vector>

namespace syrinx {

// A copy goes on to make the same choices as its original.
class Random {
 public:
  explicit Random(unsigned seed) : generator_(seed) {}

  // Both ends are included.
  int between(int least, int most) { return std::uniform_int_distribution(least, most)(generator_); }
  bool coin() { return between(0, 1); }
  int oneOf(std::initializer_list<int> choices) { return choices.begin()[between(0, std::ssize(choices) - 1)]; }
  float real(float low, float high) { return low + (high - low) * 0x1p-24f * (generator_() >> 8); }

  std::vector<float> reals(size_t count, float low = -1, float high = 1) {
    std::vector<float> values(count);
    for (float& value : values) value = real(low, high);
    return values;
  }

 private:
  std::mt19937 generator_;
};

// A failure names its seed. --rand-seed=N makes N the first one.
inline void forSeeds(int count, const std::function<void(Random&)>& trial) {
  for (int index = 0; index < count; ++index) {
    const unsigned seed = doctest::getContextOptions()->rand_seed + index;
    CAPTURE(seed);
    Random random(seed);
    trial(random);
  }
}

}  // namespace syrinx
