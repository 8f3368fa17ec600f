#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/ops.h"

namespace syrinx::parakeet {

// The parts of words that the model writes. One that begins a word begins with a space; control tokens are empty.
class Pieces {
 public:
  Pieces(Ops& ops, const std::filesystem::path& tokenizer, int size);

  const std::string& operator[](int id) const { return texts_[id]; }
  bool continuesWord(int id) const;
  // Those that this text begins with.
  std::vector<int> prefixesOf(std::string_view text) const;
  // The ISO 15924 code of a piece's letters: Latn, Cyrl or Grek. Empty for a piece without any.
  std::string_view scriptOf(int id) const;
  // Added to logits, it leaves only the pieces of this script.
  const Tensor& restrictionTo(const std::string& script) const;

 private:
  std::vector<std::string> texts_;
  std::unordered_map<std::string_view, int> ids_;
  size_t longest_ = 0;
  std::map<std::string, Tensor> restrictions_;
};

}  // namespace syrinx::parakeet
