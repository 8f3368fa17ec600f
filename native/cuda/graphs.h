#pragma once

#include <map>

#include "cuda/gpu.h"

namespace syrinx::cuda {

// Runs lists of commands on a stream, and makes a graph of each list that keeps coming back.
class Graphs {
 public:
  void run(Stream& stream, std::vector<Command> commands);

 private:
  struct Entry {
    int sightings = 0;
    uint64_t lastUse = 0;
    std::unique_ptr<Graph> graph;
  };

  std::map<std::vector<Command>, Entry> entries_;
  uint64_t uses_ = 0;
};

}  // namespace syrinx::cuda
