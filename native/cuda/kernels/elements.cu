#include "cuda/kernels/quads.cuh"

namespace syrinx::cuda {

static __device__ __forceinline__ Quad apply(const Function& function, Quad x, int channel, int count) {
  if (function.scale) x = x * load(function.scale + channel, count);
  if (function.shift) x = x + load(function.shift + channel, count);
  const auto each = [&](auto of) { return makeQuad([&](int n) { return of(x.values[n]); }); };
  const float constant = function.constant;
  switch (function.activation) {
    case Activation::kNone:
      break;
    case Activation::kLeakyRelu:
      return each([&](float v) { return v < 0 ? v * constant : v; });
    case Activation::kSilu:
      return each([](float v) { return v * sigmoid(v); });
    case Activation::kGelu:
      return each([](float v) { return v * sigmoid(1.5957691216f * (v + 0.044715f * v * v * v)); });
    case Activation::kErfGelu:
      return each([](float v) { return v / 2 * (1 + erff(v * 0.7071067812f)); });
    case Activation::kSigmoid:
      return each([](float v) { return sigmoid(v); });
    case Activation::kTanh:
      return each([](float v) { return tanhf(v); });
    case Activation::kSnake: {
      const Quad phase = x * load(function.alpha + channel, count);
      const Quad wave = makeQuad([&](int n) { return sinf(phase.values[n]); });
      return x + wave * wave * load(function.inverseAlpha + channel, count);
    }
    case Activation::kExp:
      return each([](float v) { return expf(v); });
    case Activation::kLog:
      return each([&](float v) { return logf(v + constant); });
    case Activation::kInverseRoot:
      return each([&](float v) { return rsqrtf(v + constant); });
    case Activation::kSin:
      return each([](float v) { return sinf(v); });
    case Activation::kCos:
      return each([](float v) { return cosf(v); });
  }
  return x;
}

static __device__ void run(const Transform& task) {
  const Place place(task.pieces);
  const Matrix &from = place.piece.from, &to = place.piece.to;
  const int lanes = task.pieces.lanes, first = place.lane * kQuad, step = lanes * kQuad;
  const int row = place.row - place.piece.lead;
  const int channels = !place.isLeftOver() && 0 <= row && row < from.rows ? from.channels : 0;

  float mean = 0, inverseDeviation = 1;
  if (task.norm.gain) {
    float sum = 0, squares = 0;
    for (int at = first; at < channels; at += step) sum += sumOf(load(from, row, at, channels - at));
    mean = sumOver(lanes, sum) / from.channels;
    for (int at = first; at < channels; at += step) {
      const Quad x = load(from, row, at, channels - at);
      const Quad centred = makeQuad([&](int n) { return at + n < channels ? x.values[n] - mean : 0.f; });
      squares += sumOf(centred * centred);
    }
    inverseDeviation = rsqrtf(sumOver(lanes, squares) / from.channels + task.norm.epsilon);
  }
  if (place.isLeftOver()) return;

  for (int at = first; at < to.channels; at += step) {
    const int count = channels - at;
    Quad x = fourOf(0);
    if (count > 0) {
      x = load(from, row, at, count);
      if (task.norm.gain) {
        x = (x + fourOf(-mean)) * fourOf(inverseDeviation);
        x = x * load(task.norm.gain + at, count) + load(task.norm.bias + at, count);
      }
      if (task.bias) x = x + load(task.bias + at, count);
      x = apply(task.function, x, at, count);
      if (task.residual.data) x = x + load(task.residual, place.overallRow, at, count);
    }
    store(to, place.row, at, to.channels - at,
          makeQuad([&](int n) { return n < count ? x.values[n] * task.gain : 0; }));
  }
}

static __device__ float combine(float a, Combination how, float b) {
  switch (how) {
    case Combination::kAdd:
      return a + b;
    case Combination::kSubtract:
      return a - b;
    case Combination::kMultiply:
      return a * b;
    case Combination::kLarger:
      return fmaxf(a, b);
    case Combination::kGate:
      return a * sigmoid(b);
    case Combination::kPower:
      return a * a + b * b;
    case Combination::kMagnitude:
      return hypotf(a, b);
    case Combination::kAngle:
      break;
  }
  return atan2f(__fadd_rn(b, 0), __fadd_rn(a, 0));  // Adding zero makes a negative zero positive.
}

static __device__ void run(const Combine& task) {
  const Place place(task.pieces);
  if (place.isLeftOver()) return;
  const int channels = task.other.channels;
  for (int at = place.lane * kQuad; at < channels; at += task.pieces.lanes * kQuad) {
    const Quad a = load(rowOf(place.piece.from, place.row) + at, channels - at);
    const Quad b = load(rowOf(task.other, place.row) + at, channels - at);
    store(rowOf(place.piece.to, place.row) + at, channels - at,
          makeQuad([&](int n) { return combine(a.values[n], task.how, b.values[n]); }));
  }
}

static __device__ void run(const FilterChannels& task) {
  const Place place(task.pieces);
  if (place.isLeftOver()) return;
  const Matrix &from = place.piece.from, &to = place.piece.to;
  const int channels = task.weights.channels, inputs = from.channels / task.width;
  const int quads = (channels + kQuad - 1) / kQuad;
  for (int index = place.lane; index < to.channels / channels * quads; index += task.pieces.lanes) {
    const int position = index / quads, at = index % quads * kQuad, count = channels - at;
    Quad sum = load(task.bias + at, count);
    for (int tap = 0; tap < task.taps; ++tap) {
      const int row = place.row * task.stride + tap - task.taps / 2;
      if (row < 0 || row >= from.rows) continue;
      for (int across = 0; across < task.widthTaps; ++across) {
        const int column = position * task.stride + across - task.widthTaps / 2;
        if (column < 0 || column >= task.width) continue;
        const float* const in = rowOf(from, row) + column * inputs;
        const Quad x = inputs == 1 ? fourOf(*in) : load(in + at, count);
        const Quad weight = load(rowOf(task.weights, tap * task.widthTaps + across) + at, count);
        sum = makeQuad([&](int n) { return fmaf(x.values[n], weight.values[n], sum.values[n]); });
      }
    }
    store(rowOf(to, place.row) + position * channels + at, count, apply(task.function, sum, at, count));
  }
}

static __device__ void run(const CopyWords& task) {
  const int at = ownBlock() * kThreads + ownThread();
  if (at < task.count) task.to[at] = task.from[at];
}

template const void* kernelOf<Transform>();
template const void* kernelOf<Combine>();
template const void* kernelOf<FilterChannels>();
template const void* kernelOf<CopyWords>();

}  // namespace syrinx::cuda
