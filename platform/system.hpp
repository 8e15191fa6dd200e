#pragma once

#include <cstdint>
#include <string>

namespace corella::platform {

// "Linux 6.1.0 x86_64"
[[nodiscard]] std::string system_name();
[[nodiscard]] std::uint64_t memory_bytes();

// Under Windows, and WSL2 within it, a card lends more memory than it has. What does not fit is
// moved to the host's memory, in silence.
[[nodiscard]] bool pages_device_memory();

// Whether a server must ask to get its port back soon after a restart (SO_REUSEADDR). Under Windows
// the same request would share the port with another server.
[[nodiscard]] bool must_ask_to_reuse_ports();

// While this is set, the machine does not go to sleep for being idle. For the main thread.
void keep_awake(bool wanted);

// The rest is about this process.

[[nodiscard]] double cpu_seconds();
[[nodiscard]] std::uint64_t largest_file_bytes();
// A write to a closed pipe, or past the largest file, then fails instead of ending the process.
void survive_failed_writes();
// For lists of processes, which may show the link that it was started by.
void name_process(const char* name);
void unset_variable(const std::string& name);
void lower_priority_of_thread();

}  // namespace corella::platform
