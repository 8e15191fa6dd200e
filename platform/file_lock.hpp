#pragma once

#include <cstdint>
#include <filesystem>
#include <utility>

namespace corella::platform {

// Has one holder at a time, among all threads and processes. The system frees it if its process
// is killed.
class FileLock {
 public:
  explicit FileLock(std::filesystem::path path) : path_{std::move(path)} {}
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  // False while another holds it. Creates the file; one that cannot be opened keeps nobody out.
  [[nodiscard]] bool try_take();

 private:
  static constexpr std::intptr_t kNoFile = -1;  // on both systems

  std::filesystem::path path_;
  std::intptr_t file_ = kNoFile;  // the system's handle
};

}  // namespace corella::platform
