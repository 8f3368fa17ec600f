#pragma once

#include <napi.h>

#include <memory>
#include <optional>
#include <utility>

namespace syrinx {

// Runs a codec off the event loop, one step at a time. Steps take milliseconds, so they may use libuv's threads.
template <typename Codec, typename Settings>
class CodecSession {
 public:
  explicit CodecSession(Settings settings) : state_(new State{std::move(settings)}) {}

  // Promises `toValue(env, work(codec))`. No step may follow the last, or one that failed.
  template <typename Work, typename ToValue>
  Napi::Promise step(Napi::Env env, Work work, ToValue toValue, bool isLast = false) {
    if (!state_ || state_->ended) throw Napi::Error::New(env, "The codec has ended.");
    if (state_->busy) throw Napi::Error::New(env, "The codec is busy: wait for the last call.");
    state_->busy = true;
    auto* step = new Step<Work, ToValue>(env, state_, std::move(work), toValue, isLast);
    step->Queue();
    return step->promise();
  }

  void close() { state_.reset(); }

 private:
  // Shared with the step in progress, so that the JavaScript object may be closed or collected at any time.
  struct State {
    Settings settings;
    // Opened by the first step.
    std::optional<Codec> codec = {};
    bool busy = false;
    bool ended = false;
  };

  template <typename Work, typename ToValue>
  class Step : public Napi::AsyncWorker {
   public:
    Step(Napi::Env env, std::shared_ptr<State> state, Work work, ToValue toValue, bool isLast)
        : AsyncWorker(env, "syrinx:codec"),
          state_(std::move(state)),
          work_(std::move(work)),
          toValue_(toValue),
          isLast_(isLast),
          deferred_(env) {}

    Napi::Promise promise() const { return deferred_.Promise(); }

   private:
    void Execute() override {
      if (!state_->codec) state_->codec.emplace(state_->settings);
      result_ = work_(*state_->codec);
    }

    void OnOK() override {
      state_->busy = false;
      state_->ended = isLast_;
      deferred_.Resolve(toValue_(Env(), std::move(result_)));
    }

    void OnError(const Napi::Error& error) override {
      state_->ended = true;
      deferred_.Reject(error.Value());
    }

    std::shared_ptr<State> state_;
    Work work_;
    ToValue toValue_;
    bool isLast_;
    std::invoke_result_t<Work, Codec&> result_;
    Napi::Promise::Deferred deferred_;
  };

  std::shared_ptr<State> state_;
};

}  // namespace syrinx
