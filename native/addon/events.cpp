#include "addon/events.h"

namespace syrinx {

struct Events::Event {
  double jobId;
  const char* kind;
  Payload payload;
};

Events::Events(Napi::Env env, const Napi::Function& listener)
    : function_(decltype(function_)::New(env, listener, "syrinx engine", 0, 1)) {
  keepAlive(env, false);
}

Events::~Events() { function_.Release(); }

void Events::send(double jobId, const char* kind, Payload payload) const {
  Event* const event = new Event{jobId, kind, std::move(payload)};
  if (function_.NonBlockingCall(event) != napi_ok) delete event;
}

void Events::keepAlive(Napi::Env env, bool keep) const { keep ? function_.Ref(env) : function_.Unref(env); }

void Events::deliver(Napi::Env env, Napi::Function listener, std::nullptr_t*, Event* sent) {
  const std::unique_ptr<Event> event(sent);
  if (!env) return;  // Left over at shutdown.
  listener.Call({Napi::Number::New(env, event->jobId), Napi::String::New(env, event->kind), event->payload(env)});
}

}  // namespace syrinx
