#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace syrinx {

// The half-open range [begin, end).
struct Span {
  int begin = 0;
  int end = 0;

  int size() const { return end - begin; }
  Span widened(int by) const { return {begin - by, end + by}; }
  Span shifted(int by) const { return {begin + by, end + by}; }
  Span within(Span limits) const;
};

constexpr int divideUp(int value, int divisor) { return (value + divisor - 1) / divisor; }
constexpr int roundUp(int value, int multiple) { return divideUp(value, multiple) * multiple; }

// Rows × channels of fp32 in a device's memory. Copies and views share the storage.
// The rows may hold several sequences back to back, so that a batch needs no padding.
class Tensor {
 public:
  Tensor() = default;
  Tensor(std::shared_ptr<void> storage, int rows, int channels);

  explicit operator bool() const { return storage_ != nullptr; }
  int rows() const { return rows_; }
  int channels() const { return channels_; }
  // Floats from one row to the next.
  std::ptrdiff_t stride() const { return stride_; }
  // A device address: only a back end may follow it.
  float* row(int index) const { return data_ + index * stride_; }
  const std::shared_ptr<void>& storage() const { return storage_; }

  // Views. Those that change the rows are one sequence.
  Tensor sliceRows(Span span) const;
  Tensor sliceRow(int index) const { return sliceRows({index, index + 1}); }
  Tensor sliceChannels(Span span) const;
  // One of `count` equal groups of channels.
  Tensor part(int index, int count) const;
  Tensor reshaped(int channels) const;

  int sequenceCount() const { return offsets_ ? static_cast<int>(offsets_->size()) - 1 : 1; }
  Span sequence(int index) const;
  Tensor withSequences(const std::vector<int>& lengths) const;
  Tensor withSequencesOf(const Tensor& other) const;

 private:
  std::shared_ptr<void> storage_;
  std::shared_ptr<const std::vector<int>> offsets_;  // Null for one sequence.
  float* data_ = nullptr;
  int rows_ = 0;
  int channels_ = 0;
  std::ptrdiff_t stride_ = 0;
};

}  // namespace syrinx
