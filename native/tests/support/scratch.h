#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace syrinx {

// A temporary folder.
class Scratch {
 public:
  Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "syrinx-XXXXXX";
    if (!mkdtemp(name.data())) throw std::runtime_error("could not make a temporary folder");
    path_ = name;
  }
  ~Scratch() { std::filesystem::remove_all(path_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::filesystem::path& path() const { return path_; }

  std::filesystem::path write(const std::string& name, const std::string& bytes) const {
    const std::filesystem::path file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::filesystem::remove(file);  // Some file systems flush a file that is overwritten in place.
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace syrinx
