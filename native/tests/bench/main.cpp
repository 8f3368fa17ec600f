// Drives the scheduler with seeded models at the published shapes, and prints a line for each figure.
// Usage: cuda-bench [--seconds N] [--callers N] [--threads N] [parakeet] [whisper] [kokoro]

#include <cstdio>
#include <set>

#include "core/cores.h"
#include "tests/bench/callers.h"
#include "tests/bench/device.h"
#include "tests/support/running.h"
#include "tests/support/seeded_models.h"

namespace syrinx {
namespace {

constexpr int kStreams = 100;
constexpr int kShortPhonemes = 40, kLongPhonemes = 130;

struct Options {
  Options(int count, char** arguments) {
    for (int at = 1; at < count; ++at) {
      const auto number = numbers.find(arguments[at]);
      if (number != numbers.end() && at + 1 < count) {
        number->second = std::stoi(arguments[++at]);
      } else if (!models.insert(arguments[at]).second || !kModels.contains(arguments[at])) {
        throw std::invalid_argument(std::string("unknown or repeated argument: ") + arguments[at]);
      }
    }
    if (models.empty()) models = kModels;
  }

  static inline const std::set<std::string> kModels{"parakeet", "whisper", "kokoro"};
  std::map<std::string, int> numbers{
      {"--seconds", 5}, {"--callers", 256}, {"--threads", std::min(availableCores(), 8)}};
  std::set<std::string> models;
};

class Benchmark {
 public:
  explicit Benchmark(const Options& options)
      : length_(options.numbers.at("--seconds")),
        callers_(options.numbers.at("--callers")),
        pool_(options.numbers.at("--threads")) {
    const DeviceDescription device = ops_->describe();
    std::printf("%s %s, %d threads, seeded weights\n", device.instructionSet.c_str(), device.name.c_str(),
                pool_.size());
  }

  void recognition(const char* name, decltype(seeded::parakeet) load, double seconds) {
    const std::shared_ptr<const Recognizer> model = load(*ops_, seeded::Size::kPublished, false);
    const std::vector<float> samples = seeded::sound(seconds);
    report(name, "tokens in a clip", hearAlone(*ops_, *model, samples).tokens.size(), "");
    const auto hear = [&](Urgency urgency) {
      return [&, urgency](int) { return JobRequest{model->recognize(samples, {}), model, 0, "", urgency}; };
    };
    report(name, "one clip", measure(hear(Urgency::kShort), 1).milliseconds(0.5), "ms");
    const Observed batched = measure(hear(Urgency::kBulk), callers_);
    report(name, "batched", batched.delays.size() * seconds / batched.elapsed.count(), "audio s/s");
  }

  void synthesis() {
    const std::shared_ptr<const Synthesizer> model = seeded::kokoro(*ops_);
    const auto say = [&](int phonemes, Urgency urgency) {
      return [&, phonemes, urgency](int turn) {
        const Delivery delivery = urgency == Urgency::kLive ? Delivery::kHurriedStream : Delivery::kWhole;
        // Lengths vary, as real sentences' do, so that no graph or plan serves them all.
        const Utterance utterance{std::vector<int>(phonemes - 4 + turn % 9, 50), "seeded", 1, delivery};
        return JobRequest{model->synthesize(utterance), model, 0, "", urgency};
      };
    };
    report("kokoro", "first audio", measure(say(kShortPhonemes, Urgency::kLive), 1).milliseconds(0.5), "ms");
    const int streams = std::min(kStreams, callers_);
    const std::string label = "first audio, p95 of " + std::to_string(streams) + " streams";
    report("kokoro", label.c_str(), measure(say(kShortPhonemes, Urgency::kLive), streams).milliseconds(0.95), "ms");
    const Observed batched = measure(say(kLongPhonemes, Urgency::kBulk), callers_);
    report("kokoro", "batched", batched.audioMade / batched.elapsed, "audio s/s");
  }

 private:
  // The first run fills the pool, and makes the plans and graphs.
  Observed measure(const std::function<JobRequest(int)>& request, int callers) {
    drive(scheduler_, {request, callers, length_ / 2});
    return drive(scheduler_, {request, callers, length_});
  }

  static void report(const char* model, const char* figure, double value, const char* unit) {
    std::printf("%-9s %-34s %10.1f %s\n", model, figure, value, unit);
    std::fflush(stdout);
  }

  const Seconds length_;
  const int callers_;
  ThreadPool pool_;
  const std::unique_ptr<Ops> ops_ = openDevice(pool_);
  Scheduler scheduler_{pool_, ops_.get()};
};

}  // namespace
}  // namespace syrinx

int main(int count, char** arguments) try {
  using namespace syrinx;
  const Options options(count, arguments);
  Benchmark benchmark(options);
  if (options.models.contains("parakeet")) benchmark.recognition("parakeet", seeded::parakeet, 10);
  if (options.models.contains("whisper")) benchmark.recognition("whisper", seeded::whisper, 30);
  if (options.models.contains("kokoro")) benchmark.synthesis();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
