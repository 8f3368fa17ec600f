#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include <nlohmann/json.hpp>

// The child's side of src/children. Each message, either way, is two 32-bit little-endian lengths, a JSON header and
// a body of bytes. The child sends one empty message when it is ready, then one reply for each request.
namespace syrinx::child {

struct Request {
  nlohmann::json header;
  std::span<const uint8_t> body;
};

using BodySink = std::function<void(std::span<const std::byte>)>;

struct Reply {
  nlohmann::json header = nlohmann::json::object();
  size_t bodyBytes = 0;
  // Runs after the request has been freed, and may free each piece once it is sent.
  std::function<void(const BodySink&)> writeBody = [](const BodySink&) {};
};

using Handler = std::function<Reply(const Request&)>;

// A child's whole main function. The first two arguments are the caps: bytes of memory, and processor seconds for each
// job. `start` runs once under those caps. What a handler throws is sent as the header {"failure": message}.
int serve(int argc, char** argv, const std::function<Handler()>& start);

// Lets live work go first for the rest of this job.
void lowerPriority();

}  // namespace syrinx::child
