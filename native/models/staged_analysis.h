#pragma once

#include <functional>

#include "core/model.h"

namespace syrinx {

// An analysis that calls one function in each step. The last gives the values.
class StagedAnalysis final : public Analysis {
 public:
  using Stage = std::function<void()>;

  explicit StagedAnalysis(std::function<std::vector<float>()> last, std::vector<Stage> earlier = {})
      : stages_(std::move(earlier)) {
    stages_.push_back([this, last = std::move(last)] { values_ = last(); });
  }

  void step(std::span<Task* const>) override { stages_[next_++](); }
  bool finished() const override { return next_ == stages_.size(); }
  const std::vector<float>& values() const override { return values_; }

 private:
  std::vector<Stage> stages_;
  size_t next_ = 0;
  std::vector<float> values_;
};

}  // namespace syrinx
