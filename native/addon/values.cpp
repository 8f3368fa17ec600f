#include "addon/values.h"

#include <algorithm>

#include "core/require.h"

namespace syrinx {
namespace {

Napi::Value field(const Napi::Value& object, const char* name) { return object.As<Napi::Object>().Get(name); }
std::string text(const Napi::Value& object, const char* name) { return field(object, name).As<Napi::String>(); }
double number(const Napi::Value& object, const char* name) { return field(object, name).As<Napi::Number>(); }
bool flag(const Napi::Value& object, const char* name) { return field(object, name).As<Napi::Boolean>(); }

// A copy, since JavaScript may change or detach the array while a job runs.
template <typename Element>
std::vector<Element> elements(const Napi::Value& value, napi_typedarray_type type, const char* expectation) {
  require(value.IsTypedArray() && value.As<Napi::TypedArray>().TypedArrayType() == type, expectation);
  const auto array = value.As<Napi::TypedArrayOf<Element>>();
  return {array.Data(), array.Data() + array.ElementLength()};
}

template <typename Convert>
auto each(const Napi::Value& value, Convert convert) {
  const auto array = value.As<Napi::Array>();
  std::vector<decltype(convert(value))> converted;
  for (uint32_t at = 0; at < array.Length(); ++at) converted.push_back(convert(array.Get(at)));
  return converted;
}

float toFloat(const Napi::Value& value) { return value.As<Napi::Number>(); }

std::string toText(const Napi::Value& value) { return value.As<Napi::String>(); }

Blend toBlend(const Napi::Value& value) {
  const auto toShare = [](const Napi::Value& share) {
    return Blend::Share{text(share, "voice"), toFloat(field(share, "timbre")), toFloat(field(share, "manner"))};
  };
  return {each(field(value, "shares"), toShare),
          {toFloat(field(value, "pitchLevel")), toFloat(field(value, "pitchRange"))},
          toFloat(field(value, "pace")),
          toFloat(field(value, "formants")),
          each(field(value, "gains"), toFloat)};
}

}  // namespace

LoadSettings toLoadSettings(const Napi::Value& value) {
  return {text(value, "directory"), text(value, "cacheDirectory"), flag(value, "exact"), text(value, "file")};
}

Utterance toUtterance(const Napi::Value& value) {
  const Napi::Value voice = field(value, "voice");
  return {.phonemes = elements<int32_t>(field(value, "phonemes"), napi_int32_array, "phonemes must be an Int32Array"),
          .voice = voice.IsObject() ? "" : text(value, "voice"),
          .speed = toFloat(field(value, "speed")),
          .blend = voice.IsObject() ? std::optional(toBlend(voice)) : std::nullopt};
}

Guidance toGuidance(const Napi::Value& value) {
  const auto odds = each(field(value, "languageOdds"), [](const Napi::Value& entry) {
    return std::pair(text(entry, "0"), toFloat(field(entry, "1")));
  });
  return {.languageOdds = {odds.begin(), odds.end()},
          .languageOnly = flag(value, "languageOnly"),
          .translate = flag(value, "translate"),
          .prompt = text(value, "prompt"),
          .script = text(value, "script"),
          .terms = each(field(value, "terms"), toText)};
}

std::vector<float> toSamples(const Napi::Value& value) {
  return elements<float>(value, napi_float32_array, "samples must be a Float32Array");
}

JobRequest toJobRequest(const Napi::Value& value) {
  const std::string urgency = text(value, "urgency");
  const double buffered = number(value, "bufferedSeconds");
  require(urgency == "live" || urgency == "short" || urgency == "bulk", "urgency must be live, short or bulk");
  require(buffered >= 0 && buffered < 1e6, "bufferedSeconds must be a number of seconds");
  return {.task = nullptr,
          .owner = text(value, "owner"),
          .urgency = urgency == "live"    ? Urgency::kLive
                     : urgency == "short" ? Urgency::kShort
                                          : Urgency::kBulk,
          .buffered = Seconds(buffered)};
}

Napi::Value fromSamples(Napi::Env env, const std::vector<float>& samples) {
  Napi::Float32Array array = Napi::Float32Array::New(env, samples.size());
  std::ranges::copy(samples, array.Data());
  return array;
}

Napi::Value fromHearing(Napi::Env env, const Hearing& hearing) {
  Napi::Array tokens = Napi::Array::New(env);
  for (uint32_t index = 0; const Token& token : hearing.tokens) {
    Napi::Object object = Napi::Object::New(env);
    object.Set("text", token.text);
    object.Set("start", token.start);
    object.Set("end", token.end);
    object.Set("probability", token.probability);
    tokens.Set(index++, object);
  }
  Napi::Object object = Napi::Object::New(env);
  object.Set("tokens", tokens);
  object.Set("language", hearing.language);
  object.Set("silence", hearing.silence);
  object.Set("complete", hearing.complete);
  return object;
}

Napi::Value fromModel(Napi::Env env, int handle, const Model& model) {
  const auto* const synthesizer = dynamic_cast<const Synthesizer*>(&model);
  Napi::Array vocabulary = Napi::Array::New(env);
  if (synthesizer) {
    for (uint32_t id = 0; const std::string& symbol : synthesizer->vocabulary()) vocabulary.Set(id++, symbol);
  }
  Napi::Object object = Napi::Object::New(env);
  object.Set("handle", handle);
  object.Set("kind", synthesizer ? "synthesizer" : dynamic_cast<const Recognizer*>(&model) ? "recognizer" : "analyzer");
  object.Set("vocabulary", vocabulary);
  object.Set("largestSize", model.largestSize());
  return object;
}

Napi::Value fromFailure(Napi::Env env, const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::bad_alloc&) {
    return Napi::String::New(env, "out of memory");
  } catch (const std::exception& error) {
    return Napi::String::New(env, error.what());
  } catch (...) {
    return Napi::String::New(env, "unknown failure");
  }
}

}  // namespace syrinx
