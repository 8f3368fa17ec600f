#include "addon/encoder.h"

#include <vector>

#include "addon/codec_session.h"
#include "addon/values.h"
#include "audio/encoder.h"

namespace syrinx {
namespace {

using Bytes = std::vector<uint8_t>;

Napi::Value toBuffer(Napi::Env env, Bytes bytes) {
  if (bytes.empty()) return Napi::Buffer<uint8_t>::New(env, 0);
  auto* owner = new Bytes(std::move(bytes));
  const auto free = [](Napi::Env, uint8_t*, Bytes* owned) { delete owned; };
  return Napi::Buffer<uint8_t>::NewOrCopy(env, owner->data(), owner->size(), free, owner);
}

audio::EncoderSettings toSettings(const Napi::Object& object) {
  return {.format = object.Get("format").As<Napi::String>(),
          .streamed = object.Get("streamed").As<Napi::Boolean>(),
          .inputRate = object.Get("inputRate").As<Napi::Number>(),
          .outputRate = object.Get("outputRate").As<Napi::Number>(),
          .encoding = object.Get("encoding").As<Napi::String>(),
          .bitRate = object.Get("bitRate").As<Napi::Number>(),
          .gain = object.Get("gain").As<Napi::Number>()};
}

class EncoderObject : public Napi::ObjectWrap<EncoderObject> {
 public:
  explicit EncoderObject(const Napi::CallbackInfo& info)
      : ObjectWrap(info), session_(toSettings(info[0].As<Napi::Object>())) {}

  Napi::Value write(const Napi::CallbackInfo& info) {
    auto work = [samples = toSamples(info[0])](audio::Encoder& encoder) { return encoder.write(samples); };
    return session_.step(info.Env(), std::move(work), toBuffer);
  }

  Napi::Value finish(const Napi::CallbackInfo& info) {
    const auto work = [](audio::Encoder& encoder) { return encoder.finish(); };
    return session_.step(info.Env(), work, toBuffer, true);
  }

  void close(const Napi::CallbackInfo&) { session_.close(); }

 private:
  CodecSession<audio::Encoder, audio::EncoderSettings> session_;
};

}  // namespace

void exportEncoder(Napi::Env env, Napi::Object exports) {
  exports["Encoder"] = EncoderObject::DefineClass(env, "Encoder",
                                                  {EncoderObject::InstanceMethod<&EncoderObject::write>("write"),
                                                   EncoderObject::InstanceMethod<&EncoderObject::finish>("finish"),
                                                   EncoderObject::InstanceMethod<&EncoderObject::close>("close")});
}

}  // namespace syrinx
