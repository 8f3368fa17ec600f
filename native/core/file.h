#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <string>

namespace syrinx {

// A model's file is missing, damaged, or not the one expected.
struct BadFile : std::runtime_error {
  BadFile(const std::filesystem::path& path, const std::string& problem)
      : std::runtime_error(path.string() + ": " + problem) {}
};

// A regular file, open for reading from any thread.
class File {
 public:
  explicit File(std::filesystem::path path);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  const std::filesystem::path& path() const { return path_; }
  int descriptor() const { return descriptor_; }
  uint64_t size() const { return size_; }
  // Changes when the file is replaced or written to.
  const std::string& version() const { return version_; }

  void read(uint64_t offset, std::span<std::byte> into) const;
  std::string readAll() const;

 private:
  std::filesystem::path path_;
  int descriptor_;
  uint64_t size_ = 0;
  std::string version_;
};

}  // namespace syrinx
