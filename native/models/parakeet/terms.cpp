#include "models/parakeet/terms.h"

#include <algorithm>

namespace syrinx::parakeet {
namespace {

using Search = Transducer::Search;

// Regret is the log probability given up by passing over the model's own choices.
constexpr float kRegretPerLetter = 1.5f, kMostRegret = 15, kMostFirstRegret = 8;
constexpr size_t kMostAttempts = 8;
constexpr int kMostBlanks = 4;

// What the model makes of one place in a search.
struct Outlook {
  Outlook(const Transducer& transducer, Search& search) {
    Search* const one[] = {&search};
    const Transducer::Scores scores = transducer.score(one);
    logits = transducer.ops().download(scores.tokens);
    best = scores.best[0];
    duration = scores.durations[0];
  }

  float regretOf(int id) const { return logits[best.index] - logits[id]; }

  // The likeliest piece that the text begins with, or -1.
  int bestPrefix(const Pieces& pieces, std::string_view text) const {
    const std::vector<int> ids = pieces.prefixesOf(text);
    return ids.empty() ? -1 : std::ranges::max(ids, {}, [&](int id) { return logits[id]; });
  }

  std::vector<float> logits;
  Choice best;
  int duration;
};

struct Attempt {
  Search search;
  float margin;  // The share of its allowance that is left.
};

// Passes over blanks. Empty at the end of the audio or of the phrase.
std::optional<Outlook> nextPiece(const Transducer& transducer, Search& search) {
  for (int blanks = 0; blanks <= kMostBlanks && !search.finished(); ++blanks) {
    Outlook outlook(transducer, search);
    if (outlook.best.index != transducer.blank()) return outlook;
    transducer.follow(search, outlook.best, outlook.duration);
  }
  return std::nullopt;
}

float allowanceFor(std::string_view text) {
  const auto letters = std::ranges::count_if(text, [](char byte) { return byte != ' ' && (byte & 0xc0) != 0x80; });
  return std::min(kRegretPerLetter * letters, kMostRegret);
}

std::optional<Attempt> spell(const Transducer& transducer, Search search, const Outlook& first, std::string_view rest) {
  const Pieces& pieces = transducer.pieces();
  const float allowance = allowanceFor(rest);
  float regret = 0, limit = 0;
  for (std::optional<Outlook> outlook = first;; outlook = nextPiece(transducer, search)) {
    // Each word answers for itself, or one that was said would pay for a next that was not.
    if (rest.starts_with(' ')) limit = std::min(allowance, regret + allowanceFor(rest.substr(0, rest.find(' ', 1))));
    const int id = outlook ? outlook->bestPrefix(pieces, rest) : -1;
    if (id < 0 || (regret += outlook->regretOf(id)) > limit) return std::nullopt;
    // What the sound itself supports, which is what confidence is about, is the model's own choice.
    transducer.follow(search, {id, outlook->best.probability}, outlook->duration);
    rest.remove_prefix(pieces[id].size());
    if (rest.empty()) break;
  }
  // "Anna" is not to be found in "analysis". A plural is still the term.
  Search ahead = search;
  const std::optional<Outlook> after = nextPiece(transducer, ahead);
  if (after && pieces.continuesWord(after->best.index) && pieces[after->best.index] != "s") return std::nullopt;
  return Attempt{std::move(search), 1 - regret / allowance};
}

}  // namespace

void advanceFavouring(const Transducer& transducer, Search& search, std::span<const std::string> terms) {
  const Outlook outlook(transducer, search);
  std::vector<std::pair<float, std::string>> likely;
  for (size_t at = 0; at < terms.size() && transducer.pieces()[outlook.best.index].starts_with(' '); ++at) {
    const std::string spelling = " " + terms[at];
    const int id = outlook.bestPrefix(transducer.pieces(), spelling);
    if (id >= 0 && outlook.regretOf(id) <= kMostFirstRegret) likely.emplace_back(outlook.regretOf(id), spelling);
  }
  std::ranges::sort(likely);
  likely.resize(std::min(likely.size(), kMostAttempts));

  std::optional<Attempt> best;
  for (const auto& [regret, spelling] : likely) {
    std::optional<Attempt> attempt = spell(transducer, search, outlook, spelling);
    if (attempt && (!best || attempt->margin > best->margin)) best = std::move(attempt);
  }
  if (!best) return transducer.follow(search, outlook.best, outlook.duration);
  search = std::move(best->search);
}

}  // namespace syrinx::parakeet
