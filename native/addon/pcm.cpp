#include "addon/pcm.h"

#include <algorithm>
#include <vector>

#include "addon/codec_session.h"
#include "addon/values.h"
#include "audio/pcm_decoder.h"
#include "audio/recording.h"
#include "core/require.h"

namespace syrinx {
namespace {

audio::PcmFormat toFormat(const Napi::Object& object) {
  return {.encoding = object.Get("encoding").As<Napi::String>(),
          .sampleRate = object.Get("sampleRate").As<Napi::Number>(),
          .channels = object.Get("channels").As<Napi::Number>()};
}

class PcmDecoderObject : public Napi::ObjectWrap<PcmDecoderObject> {
 public:
  explicit PcmDecoderObject(const Napi::CallbackInfo& info)
      : ObjectWrap(info), session_(toFormat(info[0].As<Napi::Object>())) {}

  Napi::Value write(const Napi::CallbackInfo& info) {
    require(info[0].IsBuffer(), "the audio must be a Buffer");
    const auto buffer = info[0].As<Napi::Buffer<uint8_t>>();
    auto work = [bytes = std::vector<uint8_t>(buffer.Data(), buffer.Data() + buffer.Length())](
                    audio::PcmDecoder& decoder) { return decoder.write(bytes); };
    return session_.step(info.Env(), std::move(work), fromSamples);
  }

  void close(const Napi::CallbackInfo&) { session_.close(); }

 private:
  CodecSession<audio::PcmDecoder, audio::PcmFormat> session_;
};

Napi::Value framePowers(const Napi::CallbackInfo& info) {
  const std::vector<float> samples = toSamples(info[0]);
  std::vector<float> powers;
  for (size_t start = 0; start < samples.size(); start += audio::kFrameSamples) {
    powers.push_back(audio::powerOf({samples.data() + start, std::min(audio::kFrameSamples, samples.size() - start)}));
  }
  return fromSamples(info.Env(), powers);
}

}  // namespace

void exportPcm(Napi::Env env, Napi::Object exports) {
  exports["PcmDecoder"] =
      PcmDecoderObject::DefineClass(env, "PcmDecoder",
                                    {PcmDecoderObject::InstanceMethod<&PcmDecoderObject::write>("write"),
                                     PcmDecoderObject::InstanceMethod<&PcmDecoderObject::close>("close")});
  exports["framePowers"] = Napi::Function::New(env, framePowers);
}

}  // namespace syrinx
