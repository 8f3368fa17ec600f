#include "child/child.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <future>
#include <memory>
#include <optional>
#include <system_error>

namespace syrinx::child {
namespace {

constexpr int kBackgroundNiceness = 5;
constexpr int kOwnMappingBytes = 512 << 10;

int checked(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

void confine(rlim_t memoryBytes) {
  const rlimit memory{memoryBytes, memoryBytes}, nothing{0, 0};
  checked(setrlimit(RLIMIT_DATA, &memory), "setrlimit");
  checked(setrlimit(RLIMIT_FSIZE, &nothing), "setrlimit");
  checked(setrlimit(RLIMIT_CORE, &nothing), "setrlimit");
  // A core dump would hold a user's audio or text, and one that is piped to a collector ignores the limit above.
  checked(prctl(PR_SET_DUMPABLE, 0), "prctl");
  checked(prctl(PR_SET_PDEATHSIG, SIGKILL), "prctl");
  // These reach the whole process group, while the parent still needs us to finish its open requests.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  // Large blocks go back to the system as soon as they are freed.
  mallopt(M_MMAP_THRESHOLD, kOwnMappingBytes);
  mallopt(M_ARENA_MAX, 1);
}

// SIGPROF ends the process when the time is used up.
void allowProcessorTime(time_t seconds) {
  const itimerval timer{{0, 0}, {seconds, 0}};
  checked(setitimer(ITIMER_PROF, &timer, nullptr), "setitimer");
}

class Channel {
 public:
  // Whatever a library prints from here on can neither break a message nor leak a user's text.
  Channel() : output_(checked(dup(STDOUT_FILENO), "dup")) {
    const int nowhere = checked(open("/dev/null", O_WRONLY), "open");
    checked(dup2(nowhere, STDOUT_FILENO), "dup2");
    checked(dup2(nowhere, STDERR_FILENO), "dup2");
    close(nowhere);
  }

  // False when the parent has closed the pipe.
  bool receive(void* destination, size_t size) const { return std::fread(destination, 1, size, stdin) == size; }

  void send(const Reply& reply) const {
    const std::string header = reply.header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    const uint32_t sizes[] = {static_cast<uint32_t>(header.size()), static_cast<uint32_t>(reply.bodyBytes)};
    const std::string opening = std::string(reinterpret_cast<const char*>(sizes), sizeof sizes) + header;
    sendBytes(std::as_bytes(std::span(opening)));
    reply.writeBody([this](std::span<const std::byte> bytes) { sendBytes(bytes); });
  }

 private:
  void sendBytes(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) bytes = bytes.subspan(checked(write(output_, bytes.data(), bytes.size()), "write"));
  }

  int output_;
};

std::optional<Reply> answerNext(const Channel& channel, const Handler& handler) {
  uint32_t sizes[2];
  if (!channel.receive(sizes, sizeof sizes)) return std::nullopt;
  std::string header(sizes[0], '\0');
  const auto body = std::make_unique_for_overwrite<uint8_t[]>(sizes[1]);
  if (!channel.receive(header.data(), header.size()) || !channel.receive(body.get(), sizes[1])) return std::nullopt;
  try {
    // Niceness belongs to a thread and cannot be taken back, so each job has a thread of its own.
    const Request request{nlohmann::json::parse(header), {body.get(), sizes[1]}};
    return std::async(std::launch::async, std::cref(handler), std::cref(request)).get();
  } catch (const std::exception& error) {
    return Reply{.header = {{"failure", error.what()}}};
  }
}

}  // namespace

int serve(int argc, char** argv, const std::function<Handler()>& start) {
  try {
    if (argc < 3)
      throw std::invalid_argument("Syrinx starts this program itself, with two caps as its first arguments.");
    confine(std::stoull(argv[1]));
    const time_t jobSeconds = std::stol(argv[2]);
    const Handler handler = start();
    const Channel channel;
    for (std::optional<Reply> reply = Reply{}; reply; reply = answerNext(channel, handler)) {
      channel.send(*reply);
      reply.reset();
      malloc_trim(0);
      allowProcessorTime(jobSeconds);
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

void lowerPriority() {
  const id_t thread = gettid();
  setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + kBackgroundNiceness);
}

}  // namespace syrinx::child
