#pragma once

#include "core/model.h"
#include "core/ops.h"

namespace syrinx {

// Takes one task through all its steps, and gives its audio.
inline std::vector<float> runAlone(Ops& ops, Task& task) {
  std::vector<float> audio;
  for (Task* const alone = &task; !task.finished();) {
    ops.runStep([&] { task.step({&alone, 1}); });
    const std::vector<float> more = task.takeAudio();
    audio.insert(audio.end(), more.begin(), more.end());
  }
  return audio;
}

inline Hearing hearAlone(Ops& ops, const Recognizer& model, std::vector<float> samples, Guidance guidance = {}) {
  const std::unique_ptr<Recognition> task = model.recognize(std::move(samples), std::move(guidance));
  runAlone(ops, *task);
  return task->hearing();
}

inline std::string textOf(const Hearing& hearing) {
  std::string text;
  for (const Token& token : hearing.tokens) text += token.text + " ";
  return text;
}

}  // namespace syrinx
