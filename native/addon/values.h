#pragma once

#include <napi.h>

#include "models/loader.h"
#include "scheduler/job.h"

// The engine's types to and from JavaScript, as src/engine/native.ts describes them. A value of the wrong type throws.
namespace syrinx {

LoadSettings toLoadSettings(const Napi::Value& value);
Utterance toUtterance(const Napi::Value& value);
Guidance toGuidance(const Napi::Value& value);
std::vector<float> toSamples(const Napi::Value& value);
// The owner, urgency and buffer. The rest is the caller's to fill.
JobRequest toJobRequest(const Napi::Value& value);

Napi::Value fromSamples(Napi::Env env, const std::vector<float>& samples);
Napi::Value fromHearing(Napi::Env env, const Hearing& hearing);
// Its handle, its kind, a synthesiser's vocabulary, and the largest input that it takes.
Napi::Value fromModel(Napi::Env env, int handle, const Model& model);
Napi::Value fromFailure(Napi::Env env, const std::exception_ptr& failure);

}  // namespace syrinx
