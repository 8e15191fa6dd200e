#include "platform/system.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <csignal>
#include <ctime>

namespace corella::platform {

std::string system_name() {
  utsname system{};
  uname(&system);
  return std::string{system.sysname} + " " + system.release + " " + system.machine;
}

std::uint64_t memory_bytes() {
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

// WSL2 reaches the cards through this device.
bool pages_device_memory() { return access("/dev/dxg", F_OK) == 0; }

bool must_ask_to_reuse_ports() { return true; }

// Only desktops sleep, and each has a setting of its own for that.
void keep_awake(bool /*wanted*/) {}

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::uint64_t largest_file_bytes() {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  return limit.rlim_cur;
}

void survive_failed_writes() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void name_process(const char* name) { prctl(PR_SET_NAME, name); }

void unset_variable(const std::string& name) { unsetenv(name.c_str()); }

void lower_priority_of_thread() {
  const auto thread = static_cast<id_t>(syscall(SYS_gettid));
  setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + 10);
}

}  // namespace corella::platform
