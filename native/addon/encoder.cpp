#include "addon/encoder.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "audio/encoder.h"

namespace syrinx {
namespace {

// Shared with the step in progress, so that the JavaScript object may be closed or collected at any time.
struct Session {
  std::string format;
  int sampleRate;
  bool streamed;
  // Opened by the first step, off the event loop.
  std::optional<audio::Encoder> encoder = {};
  bool busy = false;
  bool ended = false;
};

// One write, or with no samples the finish. Steps take milliseconds, so they may use libuv's threads.
class Step : public Napi::AsyncWorker {
 public:
  Step(Napi::Env env, std::shared_ptr<Session> session, std::optional<std::vector<float>> samples)
      : AsyncWorker(env, "syrinx:encode"), session_(std::move(session)), samples_(std::move(samples)), result_(env) {}

  Napi::Promise promise() const { return result_.Promise(); }

 private:
  using Bytes = std::vector<uint8_t>;

  void Execute() override {
    auto& encoder = session_->encoder;
    if (!encoder) encoder.emplace(session_->format, session_->sampleRate, session_->streamed);
    *bytes_ = samples_ ? encoder->write(*samples_) : encoder->finish();
  }

  void OnOK() override {
    session_->busy = false;
    session_->ended = !samples_;
    if (bytes_->empty()) return result_.Resolve(Napi::Buffer<uint8_t>::New(Env(), 0));
    Bytes* bytes = bytes_.release();
    const auto free = [](Napi::Env, uint8_t*, Bytes* owner) { delete owner; };
    result_.Resolve(Napi::Buffer<uint8_t>::NewOrCopy(Env(), bytes->data(), bytes->size(), free, bytes));
  }

  void OnError(const Napi::Error& error) override {
    session_->ended = true;
    result_.Reject(error.Value());
  }

  std::shared_ptr<Session> session_;
  std::optional<std::vector<float>> samples_;
  std::unique_ptr<Bytes> bytes_ = std::make_unique<Bytes>();
  Napi::Promise::Deferred result_;
};

class EncoderObject : public Napi::ObjectWrap<EncoderObject> {
 public:
  explicit EncoderObject(const Napi::CallbackInfo& info) : ObjectWrap(info) {
    if (!info[0].IsString() || !info[1].IsNumber() || !info[2].IsBoolean()) {
      throw Napi::TypeError::New(info.Env(), "Expected a format, a sample rate, and whether to stream.");
    }
    session_.reset(new Session{info[0].As<Napi::String>(), info[1].As<Napi::Number>(), info[2].As<Napi::Boolean>()});
  }

  Napi::Value write(const Napi::CallbackInfo& info) {
    if (!info[0].IsTypedArray() || info[0].As<Napi::TypedArray>().TypedArrayType() != napi_float32_array) {
      throw Napi::TypeError::New(info.Env(), "Expected samples in a Float32Array.");
    }
    const auto samples = info[0].As<Napi::Float32Array>();
    return start(info.Env(), std::vector<float>(samples.Data(), samples.Data() + samples.ElementLength()));
  }

  Napi::Value finish(const Napi::CallbackInfo& info) { return start(info.Env(), std::nullopt); }

  void close(const Napi::CallbackInfo&) { session_.reset(); }

 private:
  Napi::Value start(Napi::Env env, std::optional<std::vector<float>> samples) {
    if (!session_ || session_->ended) throw Napi::Error::New(env, "The encoder has ended.");
    if (session_->busy) throw Napi::Error::New(env, "The encoder is busy: wait for the last call.");
    session_->busy = true;
    auto* step = new Step(env, session_, std::move(samples));
    step->Queue();
    return step->promise();
  }

  std::shared_ptr<Session> session_;
};

}  // namespace

void exportEncoder(Napi::Env env, Napi::Object exports) {
  exports["Encoder"] = EncoderObject::DefineClass(env, "Encoder",
                                                  {EncoderObject::InstanceMethod<&EncoderObject::write>("write"),
                                                   EncoderObject::InstanceMethod<&EncoderObject::finish>("finish"),
                                                   EncoderObject::InstanceMethod<&EncoderObject::close>("close")});
}

}  // namespace syrinx
