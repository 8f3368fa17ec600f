#include "core/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

namespace syrinx {
namespace {

constexpr uint64_t kMostBytesAtOnce = 64 << 20;

std::string lastError() { return std::generic_category().message(errno); }

}  // namespace

File::File(std::filesystem::path path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) throw BadFile(path_, lastError());
  struct stat status = {};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    close(descriptor_);
    throw BadFile(path_, "not a regular file");
  }
  size_ = status.st_size;
  version_ = std::to_string(size_) + "@" + std::to_string(status.st_mtim.tv_sec) + "." +
             std::to_string(status.st_mtim.tv_nsec);
}

File::~File() { close(descriptor_); }

void File::read(uint64_t offset, std::span<std::byte> into) const {
  while (!into.empty()) {
    const ssize_t count = pread(descriptor_, into.data(), into.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) throw BadFile(path_, count < 0 ? lastError() : "the file is cut short");
    into = into.subspan(count);
    offset += count;
  }
}

std::string File::readAll() const {
  if (size_ > kMostBytesAtOnce) throw BadFile(path_, "the file is too large");
  std::string bytes(size_, '\0');
  read(0, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

}  // namespace syrinx
