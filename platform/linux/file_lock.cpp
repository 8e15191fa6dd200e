#include "platform/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

namespace corella::platform {

FileLock::~FileLock() {
  if (file_ != kNoFile) close(static_cast<int>(file_));
}

bool FileLock::try_take() {
  if (file_ == kNoFile) file_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  return file_ == kNoFile || flock(static_cast<int>(file_), LOCK_EX | LOCK_NB) == 0 ||
         errno != EWOULDBLOCK;
}

}  // namespace corella::platform
