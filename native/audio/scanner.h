#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

struct YR_RULES;

namespace syrinx::audio {

// The scan did not reach a verdict.
struct ScanFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Matches files against YARA rules: upload_rules.yar, and the operator's.
class Scanner {
 public:
  // `rulesDirectory` may be empty, for none. Throws, naming the file and line, if a rule does not compile.
  Scanner(const std::filesystem::path& rulesDirectory, int timeoutSeconds);

  // The name of the first rule that matches. Throws a ScanFailure rather than pass a file that it has not finished.
  std::optional<std::string> firstMatch(std::string_view file) const;

  int ruleCount() const;

 private:
  std::shared_ptr<YR_RULES> rules_;
  int timeoutSeconds_;
};

}  // namespace syrinx::audio
