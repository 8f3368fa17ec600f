#include "core/weight_cache.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "core/cancellation.h"
#include "core/file.h"

namespace syrinx {

CacheEntry::CacheEntry(const std::filesystem::path& directory, std::string name, const std::string& version)
    : seed_(XXH3_64bits(version.data(), version.size())) {
  std::ranges::replace(name, '/', '.');
  path_ = directory / name.substr(name.starts_with('.'));
}

void CacheEntry::fetch(std::span<std::byte> bytes, const std::function<void()>& convert) const {
  CancellationScope::check();
  if (!path_.empty() && load(bytes)) return;
  convert();
  if (!path_.empty()) store(bytes);
}

bool CacheEntry::load(std::span<std::byte> bytes) const {
  try {
    const File file(path_);
    uint64_t checksum = 0;
    file.read(bytes.size(), std::as_writable_bytes(std::span(&checksum, 1)));
    file.read(0, bytes);
    return checksum == XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed_);
  } catch (const BadFile&) {
    return false;
  }
}

void CacheEntry::store(std::span<const std::byte> bytes) const {
  const uint64_t checksum = XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed_);
  const std::filesystem::path draft = path_.string() + ".part" + std::to_string(std::random_device()());
  // A full or read-only disk costs the next start some time, which is better than not starting.
  std::error_code ignored;
  std::filesystem::create_directories(path_.parent_path(), ignored);
  std::ofstream out(draft, std::ios::binary);
  out.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  out.write(reinterpret_cast<const char*>(&checksum), sizeof checksum);
  out.close();
  if (out) std::filesystem::rename(draft, path_, ignored);
  std::filesystem::remove(draft, ignored);
}

}  // namespace syrinx
