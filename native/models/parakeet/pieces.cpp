#include "models/parakeet/pieces.h"

#include <algorithm>

#include "core/require.h"
#include "models/loader.h"

namespace syrinx::parakeet {
namespace {

constexpr float kNever = -1e9f;

// In UTF-8, a letter's first byte tells these alphabets apart. Empty for any other byte.
std::string_view scriptOfByte(unsigned char byte) {
  if ((byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= 0xc3 && byte <= 0xc9)) return "Latn";
  if (byte == 0xce || byte == 0xcf) return "Grek";
  return byte >= 0xd0 && byte <= 0xd3 ? "Cyrl" : "";
}

}  // namespace

Pieces::Pieces(Ops& ops, const std::filesystem::path& tokenizer, int size) : texts_(readVocabulary(tokenizer, size)) {
  constexpr std::string_view kWordMark = "\u2581";
  for (int id = 0; std::string & text : texts_) {
    if (text.size() > 2 && text.starts_with('<') && text.ends_with('>')) text.clear();
    if (text.starts_with(kWordMark)) text.replace(0, kWordMark.size(), " ");
    ids_[text] = id++;
    longest_ = std::max(longest_, text.size());
  }
  for (const char* script : {"Latn", "Cyrl", "Grek"}) {
    std::vector<float> penalties;
    for (int id = 0; id < size; ++id) penalties.push_back(scriptOf(id) == script ? 0 : kNever);
    restrictions_[script] = ops.upload(penalties, size);
  }
}

std::string_view Pieces::scriptOf(int id) const {
  for (const char byte : texts_[id]) {
    if (!scriptOfByte(byte).empty()) return scriptOfByte(byte);
  }
  return "";
}

bool Pieces::continuesWord(int id) const { return !scriptOfByte(texts_[id][0]).empty(); }

std::vector<int> Pieces::prefixesOf(std::string_view text) const {
  std::vector<int> ids;
  for (size_t length = 1; length <= std::min(text.size(), longest_); ++length) {
    if (const auto found = ids_.find(text.substr(0, length)); found != ids_.end()) ids.push_back(found->second);
  }
  return ids;
}

const Tensor& Pieces::restrictionTo(const std::string& script) const {
  require(restrictions_.contains(script), "the script must be Latn, Cyrl or Grek");
  return restrictions_.at(script);
}

}  // namespace syrinx::parakeet
