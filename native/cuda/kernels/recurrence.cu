#include "cuda/kernels/quads.cuh"

namespace syrinx::cuda {

// `gate(n)` is the unit's nth gate. Gives the output.
template <typename Gate>
static __device__ float advanceCell(Gate gate, float& cell) {
  cell = sigmoid(gate(1)) * cell + sigmoid(gate(0)) * tanhf(gate(2));
  return sigmoid(gate(3)) * tanhf(cell);
}

static __device__ void run(const LstmCell& task) {
  const int units = task.cell.channels, index = ownBlock() * kThreads + ownThread();
  const int row = index / units, unit = index % units;
  if (row >= task.cell.rows) return;
  const auto gate = [&](int n) { return rowOf(task.gates, row)[n * units + unit]; };
  rowOf(task.hidden, row)[unit] = advanceCell(gate, rowOf(task.cell, row)[unit]);
}

// The whole sequence in one launch, with the state in shared memory. The block has a thread for each unit at least.
static __device__ void run(const Recur& task) {
  const bool isLstm = !task.bias;
  const int directions = isLstm ? 2 : 1, sequence = ownBlock() / directions, backward = ownBlock() % directions;
  const int units = task.recurrent.rows / directions, gates = task.recurrent.channels, unit = ownThread();
  const int begin = task.offsets[sequence], end = task.offsets[sequence + 1];
  const float* const weights = rowOf(task.recurrent, backward * units);
  const int64_t stride = task.recurrent.stride;
  __shared__ float state[Recur::kMostUnits];
  __shared__ float fromState[4 * Recur::kMostUnits];

  float cell = 0;
  if (unit < units) state[unit] = 0;
  for (int step = 0; step < end - begin; ++step) {
    __syncthreads();
    for (int gate = ownThread(); gate < gates; gate += static_cast<int>(blockDim.x)) {
      float sum = isLstm ? 0 : task.bias[gate];
#pragma unroll 16
      for (int other = 0; other < units; ++other) sum = fmaf(state[other], weights[other * stride + gate], sum);
      fromState[gate] = sum;
    }
    __syncthreads();
    if (unit >= units) continue;

    const int row = backward ? end - 1 - step : begin + step;
    const float* const fromInput = rowOf(task.gates, row) + backward * gates;
    const auto gate = [&](int n) { return fromInput[n * units + unit] + fromState[n * units + unit]; };
    if (isLstm) {
      state[unit] = advanceCell(gate, cell);
    } else {
      const float update = sigmoid(gate(0));
      const float candidate = tanhf(fromInput[2 * units + unit] + sigmoid(gate(1)) * fromState[2 * units + unit]);
      state[unit] = (1 - update) * candidate + update * state[unit];
    }
    rowOf(task.y, row)[backward * units + unit] = state[unit];
  }
}

template const void* kernelOf<LstmCell>();
template const void* kernelOf<Recur>();

}  // namespace syrinx::cuda
