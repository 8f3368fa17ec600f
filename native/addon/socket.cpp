#include "addon/socket.h"

#include <fcntl.h>
#include <linux/sockios.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace syrinx {
namespace {

int check(int result, const char* action) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), action);
  return result;
}

// Holds a descriptor of its own, because Node closes a socket before it says that the peer has gone.
class SendQueue : public Napi::ObjectWrap<SendQueue> {
 public:
  explicit SendQueue(const Napi::CallbackInfo& info)
      : ObjectWrap(info),
        descriptor_(check(fcntl(info[0].As<Napi::Number>().Int32Value(), F_DUPFD_CLOEXEC, 0), "hold a socket")) {}

  ~SendQueue() override { release(); }

  Napi::Value unacknowledgedBytes(const Napi::CallbackInfo& info) {
    int bytes = 0;
    check(ioctl(descriptor_, SIOCOUTQ, &bytes), "read a socket's send queue");
    return Napi::Number::New(info.Env(), bytes);
  }

  void discardOnClose(const Napi::CallbackInfo&) {
    const linger atOnce{1, 0};
    check(setsockopt(descriptor_, SOL_SOCKET, SO_LINGER, &atOnce, sizeof atOnce), "reset a socket");
  }

  void close(const Napi::CallbackInfo&) { release(); }

 private:
  void release() {
    if (descriptor_ >= 0) ::close(std::exchange(descriptor_, -1));
  }

  int descriptor_;
};

}  // namespace

void exportSocket(Napi::Env env, Napi::Object exports) {
  exports["SendQueue"] =
      SendQueue::DefineClass(env, "SendQueue",
                             {SendQueue::InstanceMethod<&SendQueue::unacknowledgedBytes>("unacknowledgedBytes"),
                              SendQueue::InstanceMethod<&SendQueue::discardOnClose>("discardOnClose"),
                              SendQueue::InstanceMethod<&SendQueue::close>("close")});
}

}  // namespace syrinx
