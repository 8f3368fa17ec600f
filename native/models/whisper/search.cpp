#include "models/whisper/search.h"

#include <algorithm>
#include <cmath>

#include "models/whisper/alignment.h"

namespace syrinx::whisper {
namespace {

// Scripts that the vocabulary spells byte by byte take about this many.
constexpr int kMostTokensPerSecond = 40;
constexpr int kSpareTokens = 16;

}  // namespace

size_t loopingTail(std::span<const int> ids) {
  constexpr size_t kLeastTokens = 24, kLeastRepeats = 2;
  for (size_t period = 1; (kLeastRepeats + 1) * period <= ids.size(); ++period) {
    const size_t repeated = std::mismatch(ids.rbegin() + period, ids.rend(), ids.rbegin()).second - ids.rbegin();
    if (repeated >= std::max(kLeastTokens, kLeastRepeats * period)) return repeated;
  }
  return 0;
}

Search::Search(const Config& config, const Tokenizer& tokenizer, const Guidance& guidance, Decoder::State state)
    : config_(config), tokenizer_(tokenizer), guidance_(guidance), state_(std::move(state)) {
  state_.unread = {config.start};
  if (!config.languages.empty()) return;
  hearing_.language = "en";
  guidance.languageOnly ? state_.unread.clear() : beginText();
}

void Search::follow(Ops& ops, const Tensor& logits, Choice likeliest) {
  if (hearing_.language.empty()) {
    const std::vector<float> values = ops.download(logits);
    const Choice best = ops.choose(logits)[0];
    hearing_.silence = best.probability * std::exp(values[config_.noSpeech()] - values[best.index]);
    return chooseLanguage(values);
  }
  // As in the reference, the text may not end before it has begun.
  chooseText(ids_.empty() ? ops.choose(logits.sliceChannels({0, config_.end}))[0] : likeliest);
}

void Search::chooseLanguage(const std::vector<float>& logits) {
  std::vector<std::pair<double, std::string>> scores;
  for (const auto& [language, id] : config_.languages) {
    const auto odds = guidance_.languageOdds.find(language);
    scores.emplace_back(logits[id] + (odds == guidance_.languageOdds.end() ? 0 : std::log(odds->second)), language);
  }
  hearing_.language = std::ranges::max(scores).second;
  if (!guidance_.languageOnly) beginText();
}

void Search::beginText() {
  std::vector<int> prefix;
  if (!guidance_.prompt.empty()) {
    prefix = tokenizer_.encode(" " + guidance_.prompt);
    const int excess = static_cast<int>(prefix.size()) - (config_.mostTokens / 2 - 1);
    prefix.erase(prefix.begin(), prefix.begin() + std::max(excess, 0));
    prefix.insert(prefix.begin(), config_.previous);
  }
  prefix.push_back(config_.start);
  if (!config_.languages.empty()) {
    prefix.push_back(config_.languages.at(hearing_.language));
    prefix.push_back(guidance_.translate ? config_.translate : config_.transcribe);
  }
  prefix.push_back(config_.noTimestamps);
  mostIds_ = std::min<size_t>(config_.mostTokens - prefix.size(),
                              kSpareTokens + state_.frames * kMostTokensPerSecond / kFramesPerSecond);
  state_.read = 0;
  state_.unread = std::move(prefix);
}

void Search::chooseText(Choice choice) {
  gazes_.push_back(std::move(state_.gaze));
  if (choice.index == config_.end) return;
  ids_.push_back(choice.index);
  hearing_.tokens.push_back({tokenizer_.bytesOf(choice.index), 0, 0, choice.probability});

  const size_t looping = loopingTail(ids_);
  if (looping == 0 && ids_.size() < mostIds_) return state_.unread.push_back(choice.index);
  // The first token that is dropped marks where the others end.
  hearing_.complete = false;
  hearing_.tokens.resize(ids_.size() - std::max<size_t>(looping, 1));
  gazes_.resize(hearing_.tokens.size() + 1);
}

Hearing Search::conclude() {
  if (hearing_.tokens.empty()) return hearing_;
  const std::vector<int> starts = alignTokens(std::move(gazes_), state_.frames);
  for (size_t at = 0; at < hearing_.tokens.size(); ++at) {
    hearing_.tokens[at].start = static_cast<double>(starts[at]) / kFramesPerSecond;
    hearing_.tokens[at].end = static_cast<double>(starts[at + 1]) / kFramesPerSecond;
  }
  hearing_.tokens = joinCharacters(hearing_.tokens);
  return std::move(hearing_);
}

}  // namespace syrinx::whisper
