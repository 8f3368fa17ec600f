#include "tests/support/reference_ops.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace syrinx {
namespace {

double at(const Tensor& x, int row, int channel) { return x.row(row)[channel]; }
double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

template <typename Term>
double sum(int count, const Term& term) {
  double total = 0;
  for (int index = 0; index < count; ++index) total += term(index);
  return total;
}

double activate(double x, const Pointwise& function, int channel) {
  if (function.scale) x *= at(function.scale, 0, channel);
  if (function.shift) x += at(function.shift, 0, channel);
  switch (function.activation) {
    case Activation::kNone:
      return x;
    case Activation::kLeakyRelu:
      return x < 0 ? x * function.constant : x;
    case Activation::kSilu:
      return x * sigmoid(x);
    case Activation::kGelu:
      return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
    case Activation::kErfGelu:
      return x / 2 * (1 + std::erf(x / std::numbers::sqrt2));
    case Activation::kSigmoid:
      return sigmoid(x);
    case Activation::kTanh:
      return std::tanh(x);
    case Activation::kSnake:
      return x + std::pow(std::sin(at(function.alpha, 0, channel) * x), 2) / at(function.alpha, 0, channel);
    case Activation::kExp:
      return std::exp(x);
    case Activation::kLog:
      return std::log(x + function.constant);
    case Activation::kInverseRoot:
      return 1 / std::sqrt(x + function.constant);
    case Activation::kSin:
      return std::sin(x);
    case Activation::kCos:
      return std::cos(x);
  }
  throw std::invalid_argument("unknown activation");
}

double join(double a, Combination how, double b) {
  switch (how) {
    case Combination::kAdd:
      return a + b;
    case Combination::kSubtract:
      return a - b;
    case Combination::kMultiply:
      return a * b;
    case Combination::kLarger:
      return std::max(a, b);
    case Combination::kGate:
      return a * sigmoid(b);
    case Combination::kPower:
      return a * a + b * b;
    case Combination::kMagnitude:
      return std::hypot(a, b);
    case Combination::kAngle:
      return std::atan2(b + 0.0, a + 0.0);  // Adding zero makes a negative zero positive.
  }
  throw std::invalid_argument("unknown combination");
}

std::vector<double> softmax(std::vector<double> scores) {
  const double peak = std::ranges::max(scores);
  const double total = sum(scores.size(), [&](int index) { return std::exp(scores[index] - peak); });
  for (double& score : scores) score = std::exp(score - peak) / total;
  return scores;
}

struct PlainFilter : PackedFilter {
  PlainFilter(const FilterShape& shape, FilterWeights values) : PackedFilter(shape), values(std::move(values)) {}

  FilterWeights values;
};

struct PlainMemory : AttentionMemory {
  using AttentionMemory::AttentionMemory;

  Tensor keys, values;
};

class ReferenceOps final : public Ops {
 public:
  DeviceDescription describe() const override { return {"reference", "fp64", "plain"}; }

  Tensor allocate(int rows, int channels) override {
    return {std::make_shared<float[]>(rows * channels + 1, NAN), rows, channels};
  }

  Tensor upload(std::span<const float> values, int channels) override {
    return make(values.size() / channels, channels,
                [&](int row, int channel) { return values[row * channels + channel]; });
  }

  std::vector<float> download(const Tensor& x) override {
    std::vector<float> values;
    for (int row = 0; row < x.rows(); ++row) values.insert(values.end(), x.row(row), x.row(row) + x.channels());
    return values;
  }

  void copy(const Tensor& from, const Tensor& to) override {
    for (int row = 0; row < from.rows(); ++row) std::copy_n(from.row(row), from.channels(), to.row(row));
  }

  Tensor gather(const Tensor& table, std::span<const int> rows) override {
    return make(rows.size(), table.channels(), [&](int row, int channel) { return at(table, rows[row], channel); });
  }

  Filter prepare(const FilterShape& shape, Arithmetic, const FilterSource& source, const CacheEntry&) override {
    return std::make_shared<PlainFilter>(shape, source());
  }

  Tensor convolve(const Tensor& x, const Filter& filter) override {
    const FilterShape& shape = filter->shape;
    const FilterWeights& values = static_cast<const PlainFilter&>(*filter).values;
    return bySequence(x, [&](const Tensor& in, Span) {
      int rows = 0;
      while (rows * shape.stride + (shape.taps - 1) * shape.dilation < in.rows() + 2 * shape.padding) ++rows;
      return make(rows, shape.outputs, [&](int row, int output) {
        return (values.bias.empty() ? 0 : values.bias[output]) + sum(shape.taps, [&](int tap) {
                 const int from = row * shape.stride + tap * shape.dilation - shape.padding;
                 if (from < 0 || from >= in.rows()) return 0.0;
                 return sum(shape.inputs, [&](int input) {
                   return at(in, from, input) * values.weights[(output * shape.inputs + input) * shape.taps + tap];
                 });
               });
      });
    });
  }

  Tensor depthwise(const Tensor& x, const Depthwise& filter, const Pointwise& after) override {
    const int channels = filter.weights.channels(), inputs = x.channels() / filter.width;
    const int positions = divideUp(filter.width, filter.stride);
    return bySequence(x, [&](const Tensor& in, Span) {
      return make(divideUp(in.rows(), filter.stride), positions * channels, [&](int row, int column) {
        const int channel = column % channels;
        const double total = sum(filter.taps * filter.widthTaps, [&](int tap) {
          const int from = row * filter.stride + tap / filter.widthTaps - filter.taps / 2;
          const int position = column / channels * filter.stride + tap % filter.widthTaps - filter.widthTaps / 2;
          if (from < 0 || from >= in.rows() || position < 0 || position >= filter.width) return 0.0;
          return at(in, from, position * inputs + channel % inputs) * at(filter.weights, tap, channel);
        });
        return activate(total + at(filter.bias, 0, channel), after, channel);
      });
    });
  }

  Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, int heads,
                const RelativePositions* relative, Arithmetic) override {
    const int depth = queries.channels() / heads;
    const auto score = [&](int query, int key, int channel) {
      const double asked = at(queries, query, channel);
      if (!relative) return asked * at(keys, key, channel);
      return (asked + at(relative->contentBias, 0, channel)) * at(keys, key, channel) +
             (asked + at(relative->positionBias, 0, channel)) *
                 at(relative->keys, channel, relative->reach() + key - query);
    };
    return bySequence(queries, [&](const Tensor&, Span rows) {
      std::vector<double> weights;
      return make(rows.size(), queries.channels(), [&](int row, int channel) {
        if (channel % depth == 0) {
          weights.clear();
          for (int key = rows.begin; key < rows.end; ++key) {
            weights.push_back(sum(depth, [&](int next) { return score(rows.begin + row, key, channel + next); }) /
                              std::sqrt(depth));
          }
          weights = softmax(weights);
        }
        return sum(rows.size(), [&](int key) { return weights[key] * at(values, rows.begin + key, channel); });
      });
    });
  }

  Tensor attendNearby(const Tensor& queries, const Tensor& keys, const Tensor& values,
                      const NearbyPositions& nearby) override {
    const int depth = nearby.keys.channels();
    const auto seen = [&](const Tensor& x, const Tensor& additions, int query, int key, int channel) {
      const bool near = std::abs(key - query) <= nearby.reach();
      return at(x, key, channel) + (near ? at(additions, nearby.reach() + key - query, channel % depth) : 0);
    };
    return bySequence(queries, [&](const Tensor&, Span rows) {
      std::vector<double> weights;
      return make(rows.size(), queries.channels(), [&](int row, int channel) {
        const int query = rows.begin + row;
        if (channel % depth == 0) {
          weights.clear();
          for (int key = rows.begin; key < rows.end; ++key) {
            const auto product = [&](int next) {
              return at(queries, query, channel + next) * seen(keys, nearby.keys, query, key, channel + next);
            };
            weights.push_back(sum(depth, product) / std::sqrt(depth));
          }
          weights = softmax(weights);
        }
        return sum(rows.size(), [&](int key) {
          return weights[key] * seen(values, nearby.values, query, rows.begin + key, channel);
        });
      });
    });
  }

  Memory reserve(const MemoryShape& shape, Arithmetic) override {
    const auto memory = std::make_shared<PlainMemory>(shape);
    memory->keys = allocate(shape.capacity, shape.channels);
    memory->values = allocate(shape.capacity, shape.channels);
    return memory;
  }

  void remember(std::span<AttentionMemory* const> memories, const Tensor& keys, const Tensor& values) override {
    for (int index = 0; index < keys.sequenceCount(); ++index) {
      auto& memory = static_cast<PlainMemory&>(*memories[index]);
      const Span given = keys.sequence(index), rows{memory.length, memory.length + given.size()};
      copy(keys.sliceRows(given), memory.keys.sliceRows(rows));
      copy(values.sliceRows(given), memory.values.sliceRows(rows));
      memory.length = rows.end;
    }
  }

  Recalled recall(const Tensor& queries, std::span<const AttentionMemory* const> memories, const Recall& how) override {
    const auto [capacity, channels, heads] = memories[0]->shape;
    const int depth = channels / heads, watched = how.watchedHeads.size();
    const Recalled result{allocate(queries.rows(), channels).withSequencesOf(queries),
                          watched ? filled(queries.rows(), watched * capacity, 0).withSequencesOf(queries) : Tensor()};
    for (int index = 0; index < queries.sequenceCount() * heads; ++index) {
      const auto& memory = static_cast<const PlainMemory&>(*memories[index / heads]);
      const Span rows = queries.sequence(index / heads);
      const int head = index % heads, first = head * depth;
      for (int row = rows.begin; row < rows.end; ++row) {
        std::vector<double> weights(memory.length - (how.causal ? rows.end - 1 - row : 0));
        for (int key = 0; double& weight : weights) {
          weight =
              sum(depth, [&](int next) { return at(queries, row, first + next) * at(memory.keys, key, first + next); });
          weight /= std::sqrt(depth), ++key;
        }
        weights = softmax(weights);
        for (int channel = first; channel < first + depth; ++channel) {
          result.mixed.row(row)[channel] =
              sum(weights.size(), [&](int key) { return weights[key] * at(memory.values, key, channel); });
        }
        for (int place = 0; place < watched; ++place) {
          if (how.watchedHeads[place] == head) std::ranges::copy(weights, result.weights.row(row) + place * capacity);
        }
      }
    }
    return result;
  }

  Tensor lstmCell(const Tensor& gates, const Tensor& cell) override {
    return make(cell.rows(), cell.channels(), [&](int row, int unit) {
      const auto gate = [&](int index) { return at(gates, row, index * cell.channels() + unit); };
      cell.row(row)[unit] = sigmoid(gate(1)) * at(cell, row, unit) + sigmoid(gate(0)) * std::tanh(gate(2));
      return sigmoid(gate(3)) * std::tanh(at(cell, row, unit));
    });
  }

  Tensor recur(const Tensor& gates, const Tensor& recurrent) override {
    const int units = recurrent.rows() / 2;
    return bySequence(gates, [&](const Tensor& in, Span) {
      const Tensor y = allocate(in.rows(), 2 * units);
      for (const int backward : {0, 1}) {
        const Tensor cell = filled(1, units, 0);
        Tensor hidden = filled(1, units, 0);
        for (int step = 0; step < in.rows(); ++step) {
          const int row = backward ? in.rows() - 1 - step : step;
          const Tensor sums = make(1, 4 * units, [&](int, int gate) {
            return at(in, row, backward * 4 * units + gate) + sum(units, [&](int unit) {
                     return at(hidden, 0, unit) * at(recurrent, backward * units + unit, gate);
                   });
          });
          hidden = lstmCell(sums, cell);
          copy(hidden, y.sliceRow(row).part(backward, 2));
        }
      }
      return y;
    });
  }

  Tensor recurGated(const Tensor& gates, const Tensor& recurrent, const Tensor& bias) override {
    const int units = recurrent.rows();
    return bySequence(gates, [&](const Tensor& in, Span) {
      const Tensor y = allocate(in.rows(), units);
      Tensor state = filled(1, units, 0);
      for (int row = 0; row < in.rows(); ++row) {
        state = make(1, units, [&](int, int unit) {
          const auto fromInput = [&](int gate) { return at(in, row, gate * units + unit); };
          const auto fromState = [&](int gate) {
            return at(bias, 0, gate * units + unit) + sum(units, [&](int other) {
                     return at(state, 0, other) * at(recurrent, other, gate * units + unit);
                   });
          };
          const double update = sigmoid(fromInput(0) + fromState(0)), reset = sigmoid(fromInput(1) + fromState(1));
          return (1 - update) * std::tanh(fromInput(2) + reset * fromState(2)) + update * at(state, 0, unit);
        });
        copy(state, y.sliceRow(row));
      }
      return y;
    });
  }

  Tensor layerNorm(const Tensor& x, const LayerNorm& norm) override {
    Moments moments;
    return mapped(x, [&](int row, int channel) {
      if (channel == 0) moments = momentsOf(x.channels(), [&](int other) { return at(x, row, other); });
      const double standard = (at(x, row, channel) - moments.mean) / std::sqrt(moments.variance + norm.epsilon);
      return standard * at(norm.gain, 0, channel) + at(norm.bias, 0, channel);
    });
  }

  Tensor summarize(const Tensor& x) override {
    return make(kStatisticCount, x.channels(), [&](int statistic, int channel) -> double {
      const std::vector<float> column = download(x.sliceChannels({channel, channel + 1}));
      if (statistic == kLowest) return std::ranges::min(column);
      if (statistic == kHighest) return std::ranges::max(column);
      const Moments moments = momentsOf(x.rows(), [&](int row) { return column[row]; });
      return statistic == kMean ? moments.mean : moments.variance;
    });
  }

  Tensor pointwise(const Tensor& x, const Pointwise& function) override {
    return mapped(x, [&](int row, int channel) { return activate(at(x, row, channel), function, channel); });
  }

  Tensor combine(const Tensor& a, Combination how, const Tensor& b) override {
    return mapped(a, [&](int row, int channel) { return join(at(a, row, channel), how, at(b, row, channel)); });
  }

  std::vector<Choice> choose(const Tensor& logits) override {
    std::vector<Choice> choices;
    for (int row = 0; row < logits.rows(); ++row) {
      const std::vector<double> chances = softmax({logits.row(row), logits.row(row) + logits.channels()});
      const auto best = std::ranges::max_element(chances);
      choices.push_back({static_cast<int>(best - chances.begin()), static_cast<float>(*best)});
    }
    return choices;
  }

 private:
  struct Moments {
    double mean = 0, variance = 0;
  };

  static Moments momentsOf(int count, const std::function<double(int)>& value) {
    const double mean = sum(count, value) / count;
    return {mean, sum(count, [&](int index) { return std::pow(value(index) - mean, 2); }) / count};
  }

  // Asks for the values in order, row by row.
  Tensor make(int rows, int channels, const std::function<double(int, int)>& value) {
    const Tensor y = allocate(rows, channels);
    for (int row = 0; row < rows; ++row) {
      for (int channel = 0; channel < channels; ++channel) y.row(row)[channel] = value(row, channel);
    }
    return y;
  }

  Tensor mapped(const Tensor& x, const std::function<double(int, int)>& value) {
    return make(x.rows(), x.channels(), value).withSequencesOf(x);
  }

  Tensor bySequence(const Tensor& x, const std::function<Tensor(const Tensor&, Span)>& op) {
    std::vector<Tensor> results;
    for (int index = 0; index < x.sequenceCount(); ++index) {
      results.push_back(op(x.sliceRows(x.sequence(index)), x.sequence(index)));
    }
    return joinSequences(results);
  }
};

}  // namespace

Ops& referenceOps() {
  static ReferenceOps ops;
  return ops;
}

}  // namespace syrinx
