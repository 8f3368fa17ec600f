#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>

namespace syrinx {

// The place on disk for one converted weight. Its checksum covers the version, so an entry that is stale, torn or
// damaged is made again and replaces the old one. The default entry keeps nothing.
class CacheEntry {
 public:
  CacheEntry() = default;
  // `version` names everything that the bytes depend on.
  CacheEntry(const std::filesystem::path& directory, std::string name, const std::string& version);

  // Fills `bytes` from disk, or else has `convert` fill them and stores the result.
  void fetch(std::span<std::byte> bytes, const std::function<void()>& convert) const;

 private:
  bool load(std::span<std::byte> bytes) const;
  void store(std::span<const std::byte> bytes) const;

  std::filesystem::path path_;
  uint64_t seed_ = 0;
};

}  // namespace syrinx
