#include "models/kokoro/rehearsal.h"

#include <algorithm>
#include <iterator>
#include <random>
#include <span>
#include <sstream>

namespace syrinx::kokoro {
namespace {

// Everyday English with all its sounds: "When the first train left the station, a thin grey mist still hung over…"
constexpr const char* kPassage =
    "wˌɛn ðə fˈɜɹst tɹˈAn lˈɛft ðə stˈAʃən, ɐ θˈɪn ɡɹˈA mˈɪst stˈɪl hˈʌŋ ˌOvəɹ ðə ɹˈɪvəɹ, ænd nˈObɑdi ˌɔn bˈɔɹd "
    "hæd mˈʌʧ tə sˈA, ðə ɡˈɑɹd ʧˈɛkt ˌWəɹ tˈɪkɪts, wˈɪʃt ˌʌs ɐ plˈɛzənt ʤˈɜɹni, ænd ˈæskt wˈɛðəɹ wi ʃˌʊd lˈIk "
    "sˌʌm fɹˈɛʃ kˈɔfi, jˈɛs, θˈæŋks, ʤˈʌst ɐ smˈɔl wˈʌn plˈiz, wɪð ʃˈʊɡəɹ, WtsˈId, sˈɪks hjˈuʤ wˈIt ɡˈis wɜɹ "
    "ʧˈAsɪŋ ɐ ʃˈæɡi bɹˈWn dˈɑɡ θɹu ðɪ ˈɔɹʧəɹd, wʊd ju bᵻlˈiv ðæt mI jˈʌŋɡɪst bɹˈʌðəɹ wˈʌns mˈɛʒəɹd ˈɛvɹi bɹˈɪʤ "
    "bᵻtwˌin hˈɪɹ ænd ðə kˈOst, hi jˈuʒuᵊli ɛnʤˈYz sˈʌʧ pˈʌzᵊlz, ɔlðˈO hɪz tˈiʧəɹz θˈɪŋk hi ʃˌʊd ʧˈuz sˈʌmθɪŋ "
    "mˈɔɹ jˈusfᵊl, sˈɑɹi, kʊd ju ɹᵻpˈit ðə lˈæst θɹˈi dˈɪʤɪts ʌv jʊɹ əkˈWnt nˈʌmbəɹ, jʊɹ pˈɑɹsᵊl wʌz ʃˈɪpt ˌɔn "
    "θˈɜɹzdA, ænd ɪt ʃˌʊd əɹˈIv bᵻfˌɔɹ nˈun, nˈO, ðæt ɪz nˌɑt kwˈIt ɹˈIt, tɹˈI əɡˈɛn, sˈIəns mˈuvz slˈOli, æz ˈiʧ "
    "kwˈɛsʧən lˈidz tʊ ənˈʌðəɹ, ænd ɡˈʊd ˈænsəɹz ɑɹ ɹˈɛɹ, ʃi swˈɪʧt ˈɔf ðə lˈæmp, ʃˈʌt ðə kˈɪʧən dˈɔɹ, ænd "
    "lˈɪsənd tə ðə ɹˈAn ɔnðə ɹˈuf, OkˈA, nˈW tˈɜɹn lˈɛft, ðˈɛn ɡˌO stɹˈAt ˌɔn fɔɹ əbˌWt fˈIv hˈʌndɹɪd jˈɑɹdz, "
    "pɹˈIsᵻz fˈɛl ʃˈɑɹpli ɪn ʤˈænjuˌɛɹi, bˌʌt mˈOst ʃˈɑps hæd ɔlɹˌɛdi sˈOld ðɛɹ stˈɑk, hˌW wˈʌndəɹfᵊl tə sˈi ju "
    "ˈɔl lˈʊkɪŋ sˌO wˈɛl, mˈɪks ðə flˈWəɹ wɪð wˈɔɹm mˈɪlk, ˈæd ɐ pˈɪnʧ ʌv sˈɔlt, ænd bˈAk ʌntˈɪl ɡˈOldən, ˌWəɹ "
    "ˌɛnʤɪnˈɪɹz ɑɹ wˈɜɹkɪŋ ɔnðə pɹˈɑbləm, ænd wi əpˈɑləʤˌIz fəɹðə nˈYz, həlˈO, ɡˈʊd mˈɔɹnɪŋ, hˌW mˈA I hˈɛlp ju "
    "tədˈA, stˈɑp, wˈAt, I nˈɛvəɹ əɡɹˈid tʊ ˌɛni ʌv ðˈɪs, ðə ʤˈʌʤ spˈOk sˈɔftli, jˈɛt ˈɛvɹɪwˌʌn ɪnðə ɹˈum hˈɜɹd "
    "ˈiʧ wˈɜɹd,";

struct Form {
  int words;
  const char* ending;
};
constexpr Form kForms[] = {{1, ".!?"}, {4, "..?!"}, {8, "..?"}, {13, "..?"}, {20, "."}};
// The voices of other languages learn from the English ones how a sentence's length tells, which keeps a first start
// short.
constexpr Form kFewForms[] = {{2, ".!?"}, {9, "..?"}};
constexpr float kSpeeds[] = {1, 1, 1, 1, 1, 0.7f, 1.3f, 1.8f};

// A voice's name begins with its language: "a" and "b" are American and British English.
std::span<const Form> formsOf(const std::string& voice) {
  if (voice.starts_with('a') || voice.starts_with('b')) return kForms;
  return kFewForms;
}

std::vector<int> tokenize(std::string_view text, const std::vector<std::string>& vocabulary) {
  std::vector<int> ids;
  while (!text.empty()) {
    const auto symbol =
        std::ranges::find_if(vocabulary, [&](auto& one) { return !one.empty() && text.starts_with(one); });
    if (symbol == vocabulary.end()) throw std::runtime_error("the vocabulary is not Kokoro's");
    ids.push_back(static_cast<int>(symbol - vocabulary.begin()));
    text.remove_prefix(symbol->size());
  }
  return ids;
}

}  // namespace

int lineCount(const std::string& voice) { return static_cast<int>(formsOf(voice).size()); }

std::vector<Line> rehearsalLines(const std::string& voice, const std::vector<std::string>& vocabulary) {
  std::istringstream passage(kPassage);
  const std::vector<std::string> words(std::istream_iterator<std::string>(passage), {});
  std::seed_seq seed(voice.begin(), voice.end());
  std::mt19937 random(seed);

  std::vector<Line> lines;
  for (const auto& [length, endings] : formsOf(voice)) {
    size_t first;
    do first = random() % (words.size() - length + 1);
    while (words[first + length - 1].find("ˈ") == std::string::npos);  // Sentences end on a stressed word.
    std::string text = words[first];
    for (int at = 1; at < length; ++at) text += " " + words[first + at];
    if (text.ends_with(',')) text.pop_back();
    text += endings[random() % std::string_view(endings).size()];
    lines.push_back({tokenize(text, vocabulary), kSpeeds[random() % std::size(kSpeeds)]});
  }
  return lines;
}

}  // namespace syrinx::kokoro
