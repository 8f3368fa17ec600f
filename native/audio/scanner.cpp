#include "audio/scanner.h"

#include <yara.h>

#include <cstdio>
#include <set>
#include <system_error>

#include "upload_rules.h"

namespace syrinx::audio {
namespace {

namespace fs = std::filesystem;

void check(int result) {
  if (result == ERROR_SUCCESS) return;
  throw ScanFailure(result == ERROR_SCAN_TIMEOUT       ? "YARA ran out of time"
                    : result == ERROR_TOO_MANY_MATCHES ? "a string in a YARA rule matched too often"
                                                       : "YARA failed with error " + std::to_string(result));
}

std::set<fs::path> ruleFilesIn(const fs::path& directory) {
  std::error_code error;
  std::set<fs::path> files;
  for (const fs::path& path : fs::directory_iterator(directory, error)) {
    if (path.extension() == ".yar" || path.extension() == ".yara") files.insert(path);
  }
  if (error) throw std::system_error(error, "cannot read the rules folder " + directory.string());
  return files;
}

class Compiler {
 public:
  Compiler() {
    YR_COMPILER* compiler = nullptr;
    check(yr_compiler_create(&compiler));
    compiler_.reset(compiler);
    yr_compiler_set_callback(compiler, keepFirstError, &error_);
  }

  void addText(const char* rules) {
    if (yr_compiler_add_string(compiler_.get(), rules, "syrinx") > 0) throw std::runtime_error(error_);
  }

  // Each file has a namespace of its own, so that its names cannot clash and its global rules cannot turn others off.
  void addFile(const fs::path& path) {
    // YARA's lexer has no way to report a failed read.
    if (!fs::is_regular_file(path)) throw std::runtime_error(path.string() + " is not a file");
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "r"), std::fclose);
    if (!file) throw std::system_error(errno, std::generic_category(), "cannot read " + path.string());
    if (yr_compiler_add_file(compiler_.get(), file.get(), path.c_str(), path.c_str()) > 0) {
      throw std::runtime_error(error_);
    }
  }

  std::shared_ptr<YR_RULES> finish() {
    YR_RULES* rules = nullptr;
    check(yr_compiler_get_rules(compiler_.get(), &rules));
    return {rules, yr_rules_destroy};
  }

 private:
  static void keepFirstError(int level, const char* file, int line, const YR_RULE*, const char* message, void* kept) {
    auto& error = *static_cast<std::string*>(kept);
    if (level != YARA_ERROR_LEVEL_ERROR || !error.empty()) return;
    error = std::string(file != nullptr ? file : "upload_rules.yar") + ":" + std::to_string(line) + ": " + message;
  }

  std::unique_ptr<YR_COMPILER, void (*)(YR_COMPILER*)> compiler_{nullptr, yr_compiler_destroy};
  std::string error_;
};

int keepFirstMatch(YR_SCAN_CONTEXT*, int message, void* subject, void* kept) {
  // To go on would be to judge the rule by some of its matches.
  if (message == CALLBACK_MSG_TOO_MANY_MATCHES) return CALLBACK_ERROR;
  if (message != CALLBACK_MSG_RULE_MATCHING) return CALLBACK_CONTINUE;
  *static_cast<const YR_RULE**>(kept) = static_cast<const YR_RULE*>(subject);
  return CALLBACK_ABORT;
}

}  // namespace

Scanner::Scanner(const fs::path& rulesDirectory, int timeoutSeconds) : timeoutSeconds_(timeoutSeconds) {
  check(yr_initialize());
  Compiler compiler;
  compiler.addText(kUploadRules);
  if (!rulesDirectory.empty()) {
    for (const fs::path& path : ruleFilesIn(rulesDirectory)) compiler.addFile(path);
  }
  rules_ = compiler.finish();
}

std::optional<std::string> Scanner::firstMatch(std::string_view file) const {
  // YARA's signal handlers are for mapped files, which may shrink under it.
  constexpr int kFlags = SCAN_FLAGS_FAST_MODE | SCAN_FLAGS_NO_TRYCATCH | SCAN_FLAGS_REPORT_RULES_MATCHING;
  const YR_RULE* match = nullptr;
  const auto* bytes = reinterpret_cast<const uint8_t*>(file.data());
  check(yr_rules_scan_mem(rules_.get(), bytes, file.size(), kFlags, keepFirstMatch, &match, timeoutSeconds_));
  if (match == nullptr) return std::nullopt;
  return match->identifier;
}

int Scanner::ruleCount() const { return static_cast<int>(rules_->num_rules); }

}  // namespace syrinx::audio
