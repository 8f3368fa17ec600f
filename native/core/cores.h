#pragma once

#include <filesystem>
#include <optional>

namespace syrinx {

// The tightest CPU quota, in cores, on this process's cgroup (v1 or v2) and its ancestors.
std::optional<double> cgroupQuota(const std::filesystem::path& root = "/");

// The cores that this process may keep busy, by its affinity mask and its quota.
int availableCores();

}  // namespace syrinx
