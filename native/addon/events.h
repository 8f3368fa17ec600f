#pragma once

#include <napi.h>

#include <functional>
#include <memory>

namespace syrinx {

// Carries news of jobs from the engine's threads to one JavaScript function, in order and without ever blocking.
// Its queue stays short because the scheduler stops a job whose audio has not been acknowledged.
class Events {
 public:
  using Payload = std::function<Napi::Value(Napi::Env)>;

  // Calls listener(jobId, kind, payload). Does not keep the process alive until asked to.
  Events(Napi::Env env, const Napi::Function& listener);
  // No thread may still be sending.
  ~Events();
  Events(const Events&) = delete;
  Events& operator=(const Events&) = delete;

  // `payload` runs later, on the JavaScript thread.
  void send(double jobId, const char* kind, Payload payload) const;
  void keepAlive(Napi::Env env, bool keep) const;

 private:
  struct Event;
  static void deliver(Napi::Env env, Napi::Function listener, std::nullptr_t*, Event* event);

  Napi::TypedThreadSafeFunction<std::nullptr_t, Event, deliver> function_;
};

}  // namespace syrinx
