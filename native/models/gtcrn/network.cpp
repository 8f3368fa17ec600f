#include "models/gtcrn/network.h"

#include "models/gtcrn/spectrum.h"

namespace syrinx::gtcrn {
namespace {

constexpr int kTaps = 5, kNeighbours = 3;
constexpr int kBlocksEachWay = 3;
constexpr int kMiddleBands = 2 * kNarrowBands - 1;

// The weight between two channels of a grouped convolution.
float grouped(const FilterWeights& filter, int groups, int output, int input, int tap) {
  const int outputs = static_cast<int>(filter.bias.size());
  const int groupInputs = static_cast<int>(filter.weights.size()) / outputs / kTaps;
  if (output / (outputs / groups) != input / groupInputs) return 0;
  return filter.weights[(output * groupInputs + input % groupInputs) * kTaps + tap];
}

Filter loadHalving(Loader& loader, int number, int inputs, int groups) {
  const std::string name = node("Conv", number);
  const FilterWeights filter{loader.read(name + ":1", {kChannels, inputs / groups, kTaps}),
                             loader.read(name + ":2", {kChannels})};
  const auto weight = [&](int output, int input, int tap) { return grouped(filter, groups, output, input, tap); };
  return makeFilter(loader.ops(), {.inputs = inputs, .outputs = kChannels, .taps = kTaps, .stride = 2}, weight,
                    filter.bias);
}

// A transposed convolution with a stride of 2 is a plain one that gives two bands at a time.
Filter loadDoubling(Loader& loader, int number, const std::string& norm, int outputs, int groups) {
  const FilterWeights filter = readTransposed(loader, number, norm, kChannels, outputs, kTaps, groups);
  const auto weight = [&](int output, int input, int tap) {
    const int published = output / outputs + kTaps - 1 - 2 * tap;
    return published < kTaps ? grouped(filter, groups, output % outputs, input, published) : 0;
  };
  return makeFilter(loader.ops(), {kChannels, 2 * outputs, kNeighbours}, weight, filter.bias);
}

}  // namespace

Network::Network(Loader& loader)
    : ops_(loader.ops()),
      neighbours_(makeFilter(ops_, {kFeatures, kChannels, kNeighbours},
                             [](int output, int input, int tap) { return output == input * kNeighbours + tap; })),
      halvings_{Layer{loadHalving(loader, 75, kFeatures * kNeighbours, 1), loadPrelu(loader, 76)},
                Layer{loadHalving(loader, 77, kChannels, 2), loadPrelu(loader, 78)}},
      doublings_{Layer{loadDoubling(loader, 1716, "decoder.de_convs.3.bn", kChannels, 2), loadPrelu(loader, 1718)},
                 Layer{loadDoubling(loader, 1720, "decoder.de_convs.4.bn", 2, 1), {}}},
      paths_{DualPath(loader, 0), DualPath(loader, 1)} {
  for (int index = 0; index < 2 * kBlocksEachWay; ++index) blocks_.emplace_back(loader, index);
}

void Network::advance(int stage, State& state) const {
  constexpr int kFirstPath = 1 + kBlocksEachWay, kFirstDecoding = kFirstPath + 2;
  if (stage == 0) {
    narrow(state);
  } else if (stage < kFirstPath) {
    state.x = state.skipped.emplace_back(blocks_[stage - 1].apply(state.x));
  } else if (stage < kFirstDecoding) {
    state.x = paths_[stage - kFirstPath].apply(state.x);
  } else if (stage < kStages - 1) {
    state.x = blocks_[kBlocksEachWay + stage - kFirstDecoding].apply(withSkipped(state));
  } else {
    widen(state);
  }
}

void Network::narrow(State& state) const {
  state.x = ops_.convolve(state.x, neighbours_).sliceChannels({0, kFeatures * kNeighbours});
  for (const auto& [filter, activation] : halvings_) {
    state.x = state.skipped.emplace_back(ops_.convolveFused(state.x, filter, {.after = activation}));
  }
}

// Leaves a row for each frame, without the last band that each doubling makes.
void Network::widen(State& state) const {
  for (int bands = kNarrowBands; const auto& [filter, activation] : doublings_) {
    const Tensor pairs = ops_.convolveFused(inFrames(withSkipped(state), bands), filter, {.after = activation});
    const int channels = pairs.channels() / 2;
    state.x = pairs.reshaped(2 * bands * channels).sliceChannels({0, (2 * bands - 1) * channels});
    bands = kMiddleBands;
  }
}

Tensor Network::withSkipped(State& state) const {
  const Tensor sum = ops_.combine(state.x, Combination::kAdd, state.skipped.back().reshaped(state.x.channels()));
  state.skipped.pop_back();
  return sum.reshaped(kChannels);
}

}  // namespace syrinx::gtcrn
