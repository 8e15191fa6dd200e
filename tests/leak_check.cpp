// Has LeakSanitizer look before statics are destroyed, and not after. PoCL keeps its compiler's
// passes in a static map of bare pointers, so a process that compiled a kernel would seem to leak.

extern "C" void check_for_leaks() asm("__lsan_do_leak_check");

namespace {

struct LeakCheck {
  ~LeakCheck() { check_for_leaks(); }
};

// What belongs to the main thread is destroyed before any static.
[[maybe_unused]] const bool kArmed = []() noexcept {
  thread_local const LeakCheck at_exit;
  return true;
}();

}  // namespace
