#include "addon/engine.h"

#include <malloc.h>

#include <unordered_map>

#include "addon/devices.h"
#include "addon/events.h"
#include "addon/values.h"
#include "core/require.h"
#include "models/families.h"
#include "scheduler/scheduler.h"

namespace syrinx {
namespace {

class Loading final : public Task {
 public:
  explicit Loading(std::function<std::unique_ptr<Model>()> load) : load_(std::move(load)) {}

  void step(std::span<Task* const>) override {
    model = load_();
    malloc_trim(0);  // The published weights passed through the heap.
  }

  bool finished() const override { return model != nullptr; }

  std::shared_ptr<const Model> model;

 private:
  std::function<std::unique_ptr<Model>()> load_;
};

// Takes a turn on the engine's threads, for the sake of what its end does.
class Turn final : public Task {
 public:
  void step(std::span<Task* const>) override { finished_ = true; }
  bool finished() const override { return finished_; }

 private:
  bool finished_ = false;
};

struct OpenJob {
  JobId id;
  std::shared_ptr<const JobTimes> times;
};

// Everything that an open engine owns. The scheduler goes first, and with it every job that uses the rest.
struct Runtime {
  Runtime(Napi::Env env, const Napi::Function& listener, const DeviceRequest& device)
      : pool(device.threads), ops(openDevice(device, pool)), events(env, listener) {}

  ThreadPool pool;
  std::unique_ptr<Ops> ops;
  Events events;
  std::mutex modelsMutex;
  std::vector<std::shared_ptr<const Model>> models;  // By handle.
  std::unordered_map<double, OpenJob> jobs;          // By the id that JavaScript chose. Only its thread uses this.
  Scheduler scheduler{pool, ops.get()};
};

class Engine : public Napi::ObjectWrap<Engine> {
 public:
  static Napi::Function define(Napi::Env env) {
    return DefineClass(env, "Engine",
                       {
                           InstanceMethod<&Engine::describe>("describe"),
                           InstanceMethod<&Engine::load>("load"),
                           InstanceMethod<&Engine::unload>("unload"),
                           InstanceMethod<&Engine::recognize>("recognize"),
                           InstanceMethod<&Engine::analyze>("analyze"),
                           InstanceMethod<&Engine::synthesize>("synthesize"),
                           InstanceMethod<&Engine::estimate>("estimate"),
                           InstanceMethod<&Engine::acknowledge>("acknowledge"),
                           InstanceMethod<&Engine::release>("release"),
                           InstanceMethod<&Engine::keepAlive>("keepAlive"),
                           InstanceMethod<&Engine::close>("close"),
                       });
  }

  explicit Engine(const Napi::CallbackInfo& info) : ObjectWrap(info) {
    require(info[0].IsFunction(), "the listener must be a function");
    runtime_ = std::make_unique<Runtime>(info.Env(), info[0].As<Napi::Function>(), toDeviceRequest(info[1]));
    // Hooks run last to first, so ours joins the threads before Node takes their channel away.
    napi_add_env_cleanup_hook(info.Env(), shutDown, this);
  }

  ~Engine() override { shutDownEarly(); }

 private:
  static void shutDown(void* engine) { static_cast<Engine*>(engine)->runtime_.reset(); }

  void shutDownEarly() {
    if (runtime_) napi_remove_env_cleanup_hook(Env(), shutDown, this);
    runtime_.reset();
  }

  // Arguments are read before this is called, since a getter on one could close the engine.
  Runtime& open() {
    if (!runtime_) throw std::runtime_error("the engine is closed");
    return *runtime_;
  }

  template <typename Kind>
  std::shared_ptr<const Kind> model(const Napi::Value& handle) {
    const size_t index = handle.As<Napi::Number>().Uint32Value();
    const std::lock_guard lock(open().modelsMutex);
    const auto found =
        index < open().models.size() ? std::dynamic_pointer_cast<const Kind>(open().models[index]) : nullptr;
    require(found != nullptr, "there is no such model");
    return found;
  }

  // `result` runs on an engine thread once the task has succeeded.
  void submit(double id, JobRequest request, std::function<Events::Payload(const Task&)> result) {
    const Events& events = open().events;
    const auto sendAs = [&events, id](const char* kind) {
      return [&events, id, kind](std::vector<float> values) {
        events.send(id, kind, [values = std::move(values)](Napi::Env env) { return fromSamples(env, values); });
      };
    };
    request.onAudio = sendAs("audio");
    request.onTiming = sendAs("timing");
    request.onEnd = [&events, id, result](const Task& task, std::exception_ptr failure) {
      if (!failure) return events.send(id, "result", result(task));
      events.send(id, isShortage(failure) ? "shortage" : "failure",
                  [failure](Napi::Env env) { return fromFailure(env, failure); });
    };
    const std::shared_ptr<const JobTimes> times = request.times;
    open().jobs[id] = {open().scheduler.submit(std::move(request)), times};
  }

  Napi::Value describe(const Napi::CallbackInfo& info) {
    return fromDevice(info.Env(), open().ops->describe(), open().pool.size());
  }

  void load(const Napi::CallbackInfo& info) {
    const double id = info[0].As<Napi::Number>();
    const std::string family = info[1].As<Napi::String>();
    LoadSettings settings = toLoadSettings(info[2]);
    Runtime& runtime = open();
    settings.onProgress = [&runtime, id](double fraction) {
      runtime.events.send(id, "progress", [fraction](Napi::Env env) { return Napi::Number::New(env, fraction); });
    };
    auto task = std::make_unique<Loading>([=, &runtime] { return loadModel(family, *runtime.ops, settings); });
    submit(id, {.task = std::move(task), .urgency = Urgency::kBulk}, [&runtime](const Task& done) {
      const std::shared_ptr<const Model> loaded = static_cast<const Loading&>(done).model;
      const std::lock_guard lock(runtime.modelsMutex);
      const int handle = static_cast<int>(runtime.models.size());
      runtime.models.push_back(loaded);
      return [handle, loaded](Napi::Env env) { return fromModel(env, handle, *loaded); };
    });
  }

  // Its jobs hold it until they end.
  void unload(const Napi::CallbackInfo& info) {
    const size_t index = info[0].As<Napi::Number>().Uint32Value();
    if (!runtime_) return;
    const std::lock_guard lock(runtime_->modelsMutex);
    if (index < runtime_->models.size()) runtime_->models[index].reset();
    const auto trim = [&ops = *runtime_->ops](const Task&, std::exception_ptr) { ops.trim(); };
    runtime_->scheduler.submit({.task = std::make_unique<Turn>(), .urgency = Urgency::kBulk, .onEnd = trim});
  }

  void recognize(const Napi::CallbackInfo& info) {
    std::vector<float> samples = toSamples(info[2]);
    JobRequest request = toJobRequest(info[3]);
    Guidance guidance = toGuidance(info[4]);
    const auto recognizer = model<Recognizer>(info[1]);
    request.model = recognizer;
    request.cost = recognizer->cost(static_cast<double>(samples.size()) / kRecognitionRate);
    request.task = recognizer->recognize(std::move(samples), std::move(guidance));
    submit(info[0].As<Napi::Number>(), std::move(request), [](const Task& done) {
      return [hearing = static_cast<const Recognition&>(done).hearing()](Napi::Env env) {
        return fromHearing(env, hearing);
      };
    });
  }

  void analyze(const Napi::CallbackInfo& info) {
    std::vector<float> samples = toSamples(info[2]);
    JobRequest request = toJobRequest(info[3]);
    const auto analyzer = model<Analyzer>(info[1]);
    request.model = analyzer;
    request.cost = analyzer->cost(static_cast<double>(samples.size()) / kRecognitionRate);
    request.task = analyzer->analyze(std::move(samples));
    submit(info[0].As<Napi::Number>(), std::move(request), [](const Task& done) {
      return [values = static_cast<const Analysis&>(done).values()](Napi::Env env) { return fromSamples(env, values); };
    });
  }

  void synthesize(const Napi::CallbackInfo& info) {
    Utterance utterance = toUtterance(info[2]);
    JobRequest request = toJobRequest(info[3]);
    const auto synthesizer = model<Synthesizer>(info[1]);
    if (request.urgency == Urgency::kLive) {
      utterance.delivery = request.buffered < kNearlyDry ? Delivery::kHurriedStream : Delivery::kStream;
    }
    request.model = synthesizer;
    request.cost = synthesizer->cost(static_cast<double>(utterance.phonemes.size()) / utterance.speed);
    request.task = synthesizer->synthesize(std::move(utterance));
    submit(info[0].As<Napi::Number>(), std::move(request),
           [](const Task&) { return [](Napi::Env env) { return env.Undefined(); }; });
  }

  Napi::Value estimate(const Napi::CallbackInfo& info) {
    const auto subject = model<Model>(info[0]);
    const double cost = subject->cost(info[1].As<Napi::Number>());
    return Napi::Number::New(info.Env(), open().scheduler.estimate(subject, cost).count());
  }

  void acknowledge(const Napi::CallbackInfo& info) {
    const auto job = open().jobs.find(info[0].As<Napi::Number>());
    const double samples = info[1].As<Napi::Number>().Uint32Value();
    if (job != open().jobs.end()) open().scheduler.acknowledge(job->second.id, Seconds(samples / kSynthesisRate));
  }

  Napi::Value release(const Napi::CallbackInfo& info) {
    const auto job = open().jobs.extract(info[0].As<Napi::Number>());
    if (!job) return info.Env().Undefined();
    open().scheduler.cancel(job.mapped().id);
    Napi::Object times = Napi::Object::New(info.Env());
    times.Set("waitedSeconds", job.mapped().times->waited.load());
    times.Set("computedSeconds", job.mapped().times->computed.load());
    return times;
  }

  void keepAlive(const Napi::CallbackInfo& info) { open().events.keepAlive(info.Env(), info[0].As<Napi::Boolean>()); }

  void close(const Napi::CallbackInfo&) { shutDownEarly(); }

  std::unique_ptr<Runtime> runtime_;
};

}  // namespace

void exportEngine(Napi::Env env, Napi::Object exports) { exports.Set("Engine", Engine::define(env)); }

}  // namespace syrinx
