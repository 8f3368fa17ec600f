#include "models/whisper/tokenizer.h"

#include <algorithm>
#include <bit>
#include <map>

#include "models/loader.h"

namespace syrinx::whisper {
namespace {

// The file spells each byte as a printable character: itself if it is one, and otherwise the next from U+0100 on.
std::map<std::string, char, std::less<>> bytesBySpelling() {
  std::map<std::string, char, std::less<>> bytes;
  for (int byte = 0, spare = 0x100; byte < 0x100; ++byte) {
    const int code = (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte != 0xad) ? byte : spare++;
    const std::string twoBytes{static_cast<char>(0xc0 | code >> 6), static_cast<char>(0x80 | (code & 0x3f))};
    bytes[code < 0x80 ? std::string(1, static_cast<char>(code)) : twoBytes] = static_cast<char>(byte);
  }
  return bytes;
}

// 0 for a byte that is a character, 1 for one that continues a character, or else the length of the one it begins.
int leadingOnes(char byte) { return std::countl_one(static_cast<unsigned char>(byte)); }

}  // namespace

Tokenizer::Tokenizer(const std::filesystem::path& path, int size) : pieces_(readVocabulary(path, size + 1)) {
  pieces_.resize(size);
  const auto bytes = bytesBySpelling();
  for (int id = 0; id < size; ++id) {
    std::string piece;
    for (std::string_view rest = pieces_[id]; !rest.empty();) {
      const auto found = bytes.find(rest.substr(0, std::max(1, leadingOnes(rest[0]))));
      if (found == bytes.end()) throw BadFile(path, "the vocabulary is not one of bytes");
      piece += found->second;
      rest.remove_prefix(found->first.size());
    }
    ids_[pieces_[id] = piece] = id;
  }
  for (const auto& [spelling, byte] : bytes) {
    if (!ids_.contains({&byte, 1})) throw BadFile(path, "the vocabulary lacks a byte");
  }
}

std::vector<int> Tokenizer::encode(std::string_view text) const {
  constexpr size_t kLongestWord = 96;  // Merging takes the square of a word's length.
  std::vector<int> ids;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, std::min(text.find(' ', 1), kLongestWord));
    encodeWord(word, ids);
    text.remove_prefix(word.size());
  }
  return ids;
}

// Tokens are numbered in the order in which their merges were learnt, so the lowest id merges first.
void Tokenizer::encodeWord(std::string_view word, std::vector<int>& ids) const {
  std::vector<size_t> cuts;
  for (size_t at = 0; at <= word.size(); ++at) cuts.push_back(at);
  const auto between = [&](size_t first, size_t last) { return word.substr(cuts[first], cuts[last] - cuts[first]); };
  for (;;) {
    std::pair<int, size_t> earliest{INT32_MAX, 0};
    for (size_t cut = 1; cut + 1 < cuts.size(); ++cut) {
      const auto merged = ids_.find(between(cut - 1, cut + 1));
      if (merged != ids_.end()) earliest = std::min(earliest, {merged->second, cut});
    }
    if (earliest.second == 0) break;
    cuts.erase(cuts.begin() + earliest.second);
  }
  for (size_t cut = 1; cut < cuts.size(); ++cut) ids.push_back(ids_.at(between(cut - 1, cut)));
}

std::vector<Token> joinCharacters(const std::vector<Token>& tokens) {
  // By RFC 3629, which also bars overlong forms, surrogates, and whatever lies past U+10FFFF.
  const auto isCharacter = [](const std::string& bytes) {
    return bytes < "\x80" || (bytes >= "\xc2" && bytes < "\xe0") || (bytes >= "\xe0\xa0" && bytes < "\xed\xa0") ||
           (bytes >= "\xee" && bytes < "\xef\xbf\xbd") || (bytes >= "\xf0\x90" && bytes < "\xf4\x90");
  };
  std::vector<Token> joined;
  std::string character;
  for (const Token& token : tokens) {
    if (character.empty()) joined.push_back({"", token.start, token.end, 1});
    joined.back().end = token.end;
    joined.back().probability *= token.probability;
    for (const char byte : token.text) {
      if (leadingOnes(byte) != 1) character.clear();
      character += byte;
      if (std::ssize(character) < leadingOnes(character[0])) continue;
      if (isCharacter(character)) joined.back().text += character;
      character.clear();
    }
  }
  std::erase_if(joined, [](const Token& token) { return token.text.empty(); });
  return joined;
}

}  // namespace syrinx::whisper
