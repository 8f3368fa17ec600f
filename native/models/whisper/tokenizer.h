#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/model.h"

namespace syrinx::whisper {

// Byte-level byte-pair encoding.
class Tokenizer {
 public:
  // Reads the first `size` tokens of a tokenizer.json, which are those of text.
  Tokenizer(const std::filesystem::path& path, int size);

  std::vector<int> encode(std::string_view text) const;
  // Any bytes: a token may hold part of a character.
  const std::string& bytesOf(int id) const { return pieces_[id]; }

 private:
  void encodeWord(std::string_view word, std::vector<int>& ids) const;

  std::vector<std::string> pieces_;
  std::unordered_map<std::string_view, int> ids_;
};

// Joins tokens that share a character, and drops bytes that belong to none, so that each text is valid UTF-8.
std::vector<Token> joinCharacters(const std::vector<Token>& tokens);

}  // namespace syrinx::whisper
