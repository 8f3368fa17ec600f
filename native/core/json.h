#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

#include "core/file.h"

namespace syrinx {

// Parses JSON from a model's file. Copying a value takes stack for each level, and each value takes far more memory
// than text, so the structure is measured first.
inline nlohmann::json parseJson(std::string_view text, const File& source) {
  constexpr int kDeepest = 32, kMostValues = 1'000'000;
  int depth = 0, values = 0;
  bool inString = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char character = text[at];
    inString ^= character == '"';
    if (inString) {
      at += character == '\\';
      continue;
    }
    const bool opens = character == '[' || character == '{';
    depth += opens - (character == ']' || character == '}');
    values += opens || character == ',';
    if (depth > kDeepest) throw BadFile(source.path(), "the JSON is nested too deeply");
    if (values > kMostValues) throw BadFile(source.path(), "the JSON holds too many values");
  }
  return nlohmann::json::parse(text);
}

}  // namespace syrinx
