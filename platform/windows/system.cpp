#include "platform/system.hpp"

#include <bit>
#include <limits>

#include "platform/windows/api.hpp"

namespace corella::platform {

std::string system_name() {
  OSVERSIONINFOW version{.dwOSVersionInfoSize = sizeof version};
  GetVersionExW(&version);  // true for a program whose manifest names Windows 10
  return "Windows " + std::to_string(version.dwMajorVersion) + "." +
         std::to_string(version.dwMinorVersion) + "." + std::to_string(version.dwBuildNumber) +
         " x86_64";
}

std::uint64_t memory_bytes() {
  MEMORYSTATUSEX memory{.dwLength = sizeof memory};
  GlobalMemoryStatusEx(&memory);
  return memory.ullTotalPhys;
}

bool pages_device_memory() { return true; }

bool must_ask_to_reuse_ports() { return false; }

// The display may still go dark.
void keep_awake(bool wanted) {
  SetThreadExecutionState(ES_CONTINUOUS | (wanted ? ES_SYSTEM_REQUIRED : 0));
}

double cpu_seconds() {
  constexpr double kTicksPerSecond = 1e7;
  FILETIME created{};
  FILETIME ended{};
  FILETIME kernel{};
  FILETIME user{};
  GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user);
  const auto ticks = std::bit_cast<std::uint64_t>(kernel) + std::bit_cast<std::uint64_t>(user);
  return static_cast<double>(ticks) / kTicksPerSecond;
}

std::uint64_t largest_file_bytes() { return std::numeric_limits<std::uint64_t>::max(); }

void survive_failed_writes() {}

void name_process(const char* /*name*/) {}

void unset_variable(const std::string& name) { _putenv_s(name.c_str(), ""); }

void lower_priority_of_thread() {
  SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
}

}  // namespace corella::platform
