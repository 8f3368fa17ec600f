#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace syrinx {

constexpr int kRecognitionRate = 16'000;
constexpr int kSynthesisRate = 24'000;

class Model {
 public:
  virtual ~Model() = default;

  // Of one input. Each kind of model says what size means.
  virtual int largestSize() const = 0;
  // The arithmetic in an input of this size, in billions of operations.
  virtual double cost(double size) const = 0;
};

// Tasks of one model at the same stage can take a step together, while their shares add up to no more than 1.
struct BatchPlace {
  int stage = 0;
  double share = 1;
  // The step costs far less in company, so it is put off until other tasks have caught up. On a processor, only
  // background work does that.
  bool gathers = false;
};

// One request's work, done in steps short enough for more urgent work to get in between. Its model must outlive it.
class Task {
 public:
  virtual ~Task() = default;

  // Advances every task of the batch, of which this is the first. If several run out of memory together, each must be
  // left able to go on.
  virtual void step(std::span<Task* const> batch) = 0;
  virtual bool finished() const = 0;
  // Empty when the next step must be taken alone.
  virtual std::optional<BatchPlace> batchPlace() const { return std::nullopt; }
  // The samples made since the last call.
  virtual std::vector<float> takeAudio() { return {}; }
  // When each phoneme starts and the last one ends, in seconds of that audio. Given once, no later than the first
  // audio.
  virtual std::vector<float> takeTiming() { return {}; }
};

// A batch holds tasks of one class.
template <typename Member>
std::vector<Member*> membersOf(std::span<Task* const> batch) {
  std::vector<Member*> members;
  for (Task* task : batch) members.push_back(static_cast<Member*>(task));
  return members;
}

// Whole characters of UTF-8. A token that begins a word begins with a space, in scripts that have spaces.
struct Token {
  std::string text;
  double start = 0;  // Seconds.
  double end = 0;
  float probability = 0;
};

// What a caller knows of a recording, or wants of it. A model heeds the parts that it can.
struct Guidance {
  // For a model that names the language: factors on the odds of some, and whether the name is all that is wanted.
  std::map<std::string, float> languageOdds = {};
  bool languageOnly = false;
  bool translate = false;  // Into English.
  std::string prompt = {};
  // For a model that does not: the ISO 15924 code of the only script to write, and spellings to favour.
  std::string script = {};
  std::vector<std::string> terms = {};
};

struct Hearing {
  std::vector<Token> tokens = {};
  std::string language = {};  // Empty unless the model names it.
  // The probability that there is no speech at all, if the model gives one.
  float silence = 0;
  // False when the model was stopped, because it repeated itself or ran out of room.
  bool complete = true;
};

class Recognition : public Task {
 public:
  virtual const Hearing& hearing() const = 0;
};

// Size is seconds of audio.
class Recognizer : public Model {
 public:
  virtual std::unique_ptr<Recognition> recognize(std::vector<float> samples, Guidance guidance) const = 0;
};

class Analysis : public Task {
 public:
  virtual const std::vector<float>& values() const = 0;
};

// Turns audio at the recognition rate into numbers, whose meaning is the model's own. Size is seconds of audio.
class Analyzer : public Model {
 public:
  virtual std::unique_ptr<Analysis> analyze(std::vector<float> samples) const = 0;
};

// How soon an utterance's first sound is wanted. The two kinds of stream get the same samples.
enum class Delivery {
  kWhole,          // Only all of it is of use.
  kStream,         // Someone listens as it is made.
  kHurriedStream,  // That listener has little or nothing left to play.
};

// Factors on a voice's own pitch, and on the width of its melody.
struct Intonation {
  float level = 1;
  float range = 1;
};

// A voice made from a model's own.
struct Blend {
  // Of one voice's sound, and of its way of speaking. Either kind adds up to 1 over the blend, and may be negative.
  struct Share {
    std::string voice;
    float timbre = 0;
    float manner = 0;
  };

  std::vector<Share> shares;
  Intonation intonation = {};
  float pace = 1;
  float formants = 1;             // A factor, which is below 1 for a larger throat.
  std::vector<float> gains = {};  // Decibels at evenly spaced frequencies, from zero to half the sample rate.
};

struct Utterance {
  std::vector<int> phonemes;
  std::string voice;
  float speed = 1;
  Delivery delivery = Delivery::kWhole;
  std::optional<Blend> blend = {};  // In place of the voice, for a model that can blend.
};

// Size is the number of phonemes.
class Synthesizer : public Model {
 public:
  // Indexed by the id of a phoneme. Ids that stand for nothing are empty.
  virtual const std::vector<std::string>& vocabulary() const = 0;
  virtual std::unique_ptr<Task> synthesize(Utterance utterance) const = 0;
};

}  // namespace syrinx
