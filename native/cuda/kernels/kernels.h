#pragma once

#include <cstdint>

#include "core/functions.h"

// The arguments of each kernel. nvcc reads this too, so it is C++17.
namespace syrinx::cuda {

constexpr int kWarp = 32;
constexpr int kThreads = 256;
constexpr int kMostThreads = 1024;
constexpr float kLargestHalf = 65504;

// Rows × channels of fp32 or fp16 on the GPU.
struct Matrix {
  void* data = nullptr;
  int64_t stride = 0;
  int rows = 0;
  int channels = 0;
  bool half = false;
};

// Rows that are read, and those that are made from them.
struct Piece {
  Matrix from, to;
  int lead = 0;      // Rows of `to` before the first of `from`.
  int firstRow = 0;  // Counting the rows of `to` through all the pieces.
};

// The work of one launch. Each row of a `to` gets `lanes` threads, which is a power of two.
struct Pieces {
  Piece first;
  const Piece* all;  // Only for more than one.
  int count;
  int rows;
  int lanes;
};

// As Pointwise. Each row of numbers may be absent.
struct Function {
  Activation activation = Activation::kNone;
  float constant = 0;
  const float* scale = nullptr;
  const float* shift = nullptr;
  const float* alpha = nullptr;
  const float* inverseAlpha = nullptr;
};

struct Norm {
  const float* gain = nullptr;
  const float* bias = nullptr;
  float epsilon = 0;
};

// to = gain · (function(norm(from) + bias) + residual), and zero wherever `to` reaches beyond `from`.
// This is every step between two products, and every copy, join and change of type.
struct Transform {
  Pieces pieces = {};
  Norm norm = {};
  const float* bias = nullptr;
  Function function = {};
  Matrix residual = {};  // Its rows count through the pieces.
  float gain = 1;
};

struct Combine {
  Pieces pieces;
  Matrix other;
  Combination how;
};

// As Depthwise, with a piece for each sequence.
struct FilterChannels {
  Pieces pieces;
  Matrix weights;
  const float* bias;
  int taps, widthTaps, width, stride;
  Function function;
};

// A thread for each 32-bit word.
struct CopyWords {
  const uint32_t* from;
  uint32_t* to;
  int count;
};

// Of one channel over some rows.
struct Moments {
  float count, mean, squares, lowest, highest;
};

// A block takes kWarp channels over one part of the rows. A lone part gives the Statistics; several give Moments, which
// a second launch takes in place of x.
struct Summarize {
  Matrix x;
  const Moments* earlier;
  int parts;
  Moments* moments;
  float* statistics;
};

// A block for each row.
struct Choose {
  struct Result {
    int index;
    float probability;
  };

  Matrix logits;
  Result* results;
};

// Turns scores (sequences × heads × rows × rows) into weights. Those of padding become zero.
struct Softmax {
  const float* scores;
  Matrix weights;
  const int* lengths;
  int sequences, heads, rows, lanes;
  // Added by distance: rows × sequences × heads × distances, where `centre` is a key at its query's own row.
  const float* byDistance;
  int distances, centre;
  float* weightsByDistance;  // Laid out the same, if wanted.
};

// A block for each query and head.
struct RecallRows {
  static constexpr int kMostRows = 4096;
  static constexpr int kMostDepth = 256;
  static constexpr int kMostWatched = 32;

  // What one query sees.
  struct View {
    Matrix keys, values;
  };

  Matrix queries, mixed, weights;
  const View* views;
  int heads, capacity;
  int watchedCount;
  int16_t watched[kMostWatched];
};

// A thread for each cell.
struct LstmCell {
  Matrix gates, cell, hidden;
};

// A block for each sequence, and for an LSTM each direction. With a bias it is a GRU.
struct Recur {
  static constexpr int kMostUnits = 1024;

  Matrix gates, recurrent, y;
  const float* bias;
  const int* offsets;
};

// What a kernel finds at its argument. A launch may have more blocks than are wanted.
template <typename Arguments>
struct Call {
  Arguments arguments;
  int blocks;
};

template <typename Arguments>
const void* kernelOf();

}  // namespace syrinx::cuda
