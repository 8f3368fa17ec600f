#pragma once

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>

namespace syrinx::cuda {

// A library that is opened when it is needed, so that the engine also starts where it is missing. It stays open.
class Library {
 public:
  // The one beside the headers comes before the system's, which may be older than they are.
  Library(const std::string& name, const std::filesystem::path& folder)
      : handle_(dlopen((folder / name).c_str(), RTLD_LAZY)) {
    if (!handle_) handle_ = dlopen(name.c_str(), RTLD_LAZY);
    if (!handle_) throw std::runtime_error(dlerror());
  }

  template <typename Function>
  Function find(const char* name) const {
    void* const found = dlsym(handle_, name);
    if (!found) throw std::runtime_error(dlerror());
    return reinterpret_cast<Function>(found);
  }

 private:
  void* handle_;
};

// A member of a Library, with the name and type that the function has in its header.
#define SYRINX_IMPORT(name) const decltype(&::name) name = find<decltype(&::name)>(#name)

// Owns one of a library's handles.
template <typename Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

}  // namespace syrinx::cuda
