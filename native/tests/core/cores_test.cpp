#include "core/cores.h"

#include <doctest/doctest.h>

#include "tests/support/scratch.h"

namespace syrinx {
namespace {

constexpr double kUnlimited = -1;

// The files are named from the cgroup mount.
double quotaOf(const std::string& memberships, std::initializer_list<std::pair<std::string, std::string>> files) {
  const Scratch root;
  root.write("proc/self/cgroup", memberships);
  for (const auto& [name, text] : files) root.write("sys/fs/cgroup/" + name, text + "\n");
  return cgroupQuota(root.path()).value_or(kUnlimited);
}

TEST_CASE("cgroup v2 quotas are read") {
  CHECK(quotaOf("0::/\n", {{"cpu.max", "250000 100000"}}) == 2.5);
  CHECK(quotaOf("0::/\n", {{"cpu.max", "max 100000"}}) == kUnlimited);
  CHECK(quotaOf("0::/odd:name here", {{"odd:name here/cpu.max", "25000 50000"}}) == 0.5);
}

TEST_CASE("cgroup v1 quotas are read from the cpu controller alone") {
  const std::string memberships = "5:cpuset:/a\n4:cpu,cpuacct:/a\n3:memory:/a\n0::/\n";
  const auto withQuota = [&](const std::string& quota) {
    return quotaOf(memberships, {{"cpu,cpuacct/a/cpu.cfs_quota_us", quota},
                                 {"cpu,cpuacct/a/cpu.cfs_period_us", "100000"},
                                 {"cpuset/a/cpu.max", "1 100"}});
  };
  CHECK(withQuota("300000") == 3);
  CHECK(withQuota("-1") == kUnlimited);
}

TEST_CASE("the tightest quota among a group and its ancestors holds") {
  CHECK(quotaOf("0::/a/b/c\n", {{"a/cpu.max", "2 1"}, {"a/b/cpu.max", "max 1"}, {"a/b/c/cpu.max", "8 1"}}) == 2);
  CHECK(quotaOf("0::/a/b\n", {{"a/cpu.max", "4 1"}, {"a/b/cpu.max", "3 1"}, {"a/other/cpu.max", "1 1"}}) == 3);
}

TEST_CASE("a container that sees the host's name for its group finds its quota at the mount") {
  CHECK(quotaOf("2:cpu:/docker/1f\n", {{"cpu/cpu.cfs_quota_us", "4"}, {"cpu/cpu.cfs_period_us", "2"}}) == 2);
}

TEST_CASE("missing and unreadable cgroup files mean no quota") {
  CHECK_FALSE(cgroupQuota(Scratch().path()));
  CHECK(quotaOf("nonsense", {{"cpu.max", "1 1"}}) == kUnlimited);
  for (const char* text : {"", "100000", "100000 0", "lots of it"}) {
    CHECK(quotaOf("0::/\n", {{"cpu.max", text}}) == kUnlimited);
  }
}

}  // namespace
}  // namespace syrinx
