#include "core/tensor.h"

#include <algorithm>
#include <numeric>

#include "core/require.h"

namespace syrinx {

Span Span::within(Span limits) const {
  return {std::clamp(begin, limits.begin, limits.end), std::clamp(end, limits.begin, limits.end)};
}

Tensor::Tensor(std::shared_ptr<void> storage, int rows, int channels)
    : storage_(std::move(storage)),
      data_(static_cast<float*>(storage_.get())),
      rows_(rows),
      channels_(channels),
      stride_(channels) {}

Tensor Tensor::sliceRows(Span span) const {
  require(0 <= span.begin && span.begin <= span.end && span.end <= rows_, "a slice must lie within the rows");
  Tensor view = *this;
  view.data_ = row(span.begin);
  view.rows_ = span.size();
  view.offsets_ = nullptr;
  return view;
}

Tensor Tensor::sliceChannels(Span span) const {
  require(0 <= span.begin && span.begin <= span.end && span.end <= channels_, "a slice must lie within the channels");
  Tensor view = *this;
  view.data_ += span.begin;
  view.channels_ = span.size();
  return view;
}

Tensor Tensor::part(int index, int count) const {
  const int size = channels_ / count;
  return sliceChannels({index * size, (index + 1) * size});
}

Tensor Tensor::reshaped(int channels) const {
  const std::ptrdiff_t count = std::ptrdiff_t{rows_} * channels_;
  require(stride_ == channels_ || rows_ <= 1, "only a dense tensor can be reshaped");
  require(channels > 0 && count % channels == 0, "a new shape must hold the same values");
  Tensor view = sliceRows({0, rows_});
  view.rows_ = static_cast<int>(count / channels);
  view.stride_ = view.channels_ = channels;
  return view;
}

Span Tensor::sequence(int index) const {
  return offsets_ ? Span{offsets_->at(index), offsets_->at(index + 1)} : Span{0, rows_};
}

Tensor Tensor::withSequences(const std::vector<int>& lengths) const {
  std::vector<int> offsets(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), offsets.begin() + 1);
  require(offsets.back() == rows_ && std::ranges::is_sorted(offsets), "sequences must fill the rows");
  Tensor view = *this;
  view.offsets_ = lengths.size() > 1 ? std::make_shared<std::vector<int>>(std::move(offsets)) : nullptr;
  return view;
}

Tensor Tensor::withSequencesOf(const Tensor& other) const {
  require(other.rows_ == rows_, "sequences must fill the rows");
  Tensor view = *this;
  view.offsets_ = other.offsets_;
  return view;
}

}  // namespace syrinx
