#include "platform/file_lock.hpp"

#include <bit>

#include "platform/windows/api.hpp"

namespace corella::platform {

FileLock::~FileLock() {
  if (file_ != kNoFile) CloseHandle(std::bit_cast<HANDLE>(file_));
}

bool FileLock::try_take() {
  constexpr DWORD kSharedWithNobody = 0;
  if (file_ == kNoFile) {
    file_ = std::bit_cast<std::intptr_t>(CreateFileW(path_.c_str(), GENERIC_WRITE,
                                                     kSharedWithNobody, nullptr, OPEN_ALWAYS,
                                                     FILE_ATTRIBUTE_NORMAL, nullptr));
  }
  return file_ != kNoFile || GetLastError() != ERROR_SHARING_VIOLATION;
}

}  // namespace corella::platform
