#include "cuda/graphs.h"

#include <algorithm>

namespace syrinx::cuda {
namespace {

constexpr size_t kLeastCommands = 4;
// Making a graph costs as much as running its commands several times.
constexpr int kSightingsForGraph = 3;
constexpr size_t kMostEntries = 512;

}  // namespace

void Graphs::run(Stream& stream, std::vector<Command> commands) {
  if (commands.size() < kLeastCommands) return stream.run(commands);
  auto& [known, entry] = *entries_.try_emplace(std::move(commands)).first;
  entry.lastUse = ++uses_;
  if (entry.sightings < kSightingsForGraph && ++entry.sightings == kSightingsForGraph) {
    entry.graph = stream.capture(known);
  }
  entry.graph ? entry.graph->replay() : stream.run(known);
  if (entries_.size() <= kMostEntries) return;
  entries_.erase(std::ranges::min_element(entries_, {}, [](const auto& other) { return other.second.lastUse; }));
}

}  // namespace syrinx::cuda
