#include "core/weight_cache.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "core/file.h"
#include "tests/support/scratch.h"

namespace syrinx {
namespace {

namespace fs = std::filesystem;

// Fetches an entry, checks its bytes, and says whether they had to be made.
bool converts(const CacheEntry& entry, size_t size = 100) {
  std::string expected(size, '\0'), bytes(size, '?');
  for (size_t at = 0; at < size; ++at) expected[at] = static_cast<char>(at * 7);
  bool converted = false;
  entry.fetch(std::as_writable_bytes(std::span(bytes)), [&] {
    std::ranges::copy(expected, bytes.begin());
    converted = true;
  });
  CHECK(bytes == expected);
  return converted;
}

int filesIn(const fs::path& folder) { return std::distance(fs::directory_iterator(folder), {}); }

TEST_CASE("an entry is converted once, into one file, whatever its name") {
  const Scratch scratch;
  const CacheEntry entry(scratch.path() / "new/folder", "/decoder/conv.1", "1");
  CHECK(converts(entry));
  CHECK_FALSE(converts(entry));
  CHECK(fs::is_regular_file(scratch.path() / "new/folder/decoder.conv.1"));
  CHECK(filesIn(scratch.path() / "new/folder") == 1);
}

TEST_CASE("the default entry keeps nothing") {
  CHECK(converts({}));
  CHECK(converts({}));
}

TEST_CASE("an entry of another version or size is replaced") {
  const Scratch scratch;
  const CacheEntry old(scratch.path(), "layer", "1"), current(scratch.path(), "layer", "2");
  CHECK(converts(old));
  for (const size_t size : {100, 50, 200}) {
    CHECK(converts(current, size));
    CHECK_FALSE(converts(current, size));
  }
  CHECK(filesIn(scratch.path()) == 1);
}

TEST_CASE("an entry that is cut or changed at any byte is made again") {
  const Scratch scratch;
  const CacheEntry entry(scratch.path(), "layer", "1");
  converts(entry);
  const std::string sound = File(scratch.path() / "layer").readAll();
  for (size_t at = 0; at < sound.size(); ++at) {
    CAPTURE(at);
    std::string changed = sound;
    changed[at] ^= 1;
    for (const std::string& damaged : {changed, sound.substr(0, at)}) {
      scratch.write("layer", damaged);
      CHECK(converts(entry));
    }
  }
  CHECK_FALSE(converts(entry));
}

TEST_CASE("a cache that cannot be written to costs only the conversion") {
  const Scratch scratch;
  // Permissions would not stop root.
  const CacheEntry underFile(scratch.write("file", "") / "cache", "layer", "1");
  const CacheEntry onFolder(scratch.path(), scratch.write("folder/file", "").parent_path().filename(), "1");
  for (const CacheEntry& entry : {underFile, underFile, onFolder, onFolder}) CHECK(converts(entry));
  CHECK(filesIn(scratch.path()) == 2);
}

TEST_CASE("a failed conversion leaves nothing behind") {
  const Scratch scratch;
  std::byte bytes[8] = {};
  const CacheEntry entry(scratch.path(), "layer", "1");
  CHECK_THROWS_AS(entry.fetch(bytes, [] { throw std::range_error("failed"); }), std::range_error);
  CHECK(filesIn(scratch.path()) == 0);
}

TEST_CASE("writers of one entry do not spoil it for each other") {
  const Scratch scratch;
  const CacheEntry entry(scratch.path(), "layer", "1");
  {
    std::vector<std::jthread> writers;
    for (int index = 0; index < 6; ++index) writers.emplace_back([&] { converts(entry, 1 << 20); });
  }
  CHECK_FALSE(converts(entry, 1 << 20));
  CHECK(filesIn(scratch.path()) == 1);
}

}  // namespace
}  // namespace syrinx
