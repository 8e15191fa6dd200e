#include "gpu/imitation.hpp"

#include <algorithm>
#include <array>

#include "config/values.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace corella::gpu {
namespace {

constexpr std::uint32_t kSharedGranule = 128;

struct Architecture {
  std::string_view name;
  Multiprocessor multiprocessor;
  double bytes_per_cycle;   // of a typical card's memory, for each multiprocessor
  std::uint32_t cache_kib;  // of its L2 cache, likewise
};

// The typical cards are the RTX 2080 Ti, 3070 and 4070 Ti.
constexpr auto kArchitectures = std::to_array<Architecture>({
    {"sm_75",
     {.threads = 1024, .groups = 16, .shared_bytes = 64 << 10, .reserved_bytes = 0},
     5.8,
     83},
    {"sm_86",
     {.threads = 1536, .groups = 16, .shared_bytes = 100 << 10, .reserved_bytes = 1024},
     5.6,
     89},
    {"sm_89",
     {.threads = 1536, .groups = 24, .shared_bytes = 100 << 10, .reserved_bytes = 1024},
     3.2,
     819},
});

const Architecture& architecture_named(std::string_view text) {
  const auto* const found =
      std::ranges::find(kArchitectures, lower_case(trimmed(text)), &Architecture::name);
  if (found != kArchitectures.end()) return *found;
  throw Error{
      Fault::usage,
      "--imitate: \"{}\" cannot be imitated. Choose sm_75 (RTX 20 series), sm_86 (RTX 30) or "
      "sm_89 (RTX 40).",
      printable(text)};
}

std::uint32_t groups_on(const Multiprocessor& multiprocessor, std::uint32_t threads,
                        std::uint32_t shared_bytes) {
  const std::uint32_t granules = (shared_bytes + kSharedGranule - 1) / kSharedGranule;
  const std::uint32_t taken = (granules * kSharedGranule) + multiprocessor.reserved_bytes;
  return std::min({multiprocessor.groups, multiprocessor.threads / threads,
                   multiprocessor.shared_bytes / std::max(1U, taken)});
}

}  // namespace

std::string parse_imitation(std::string_view text) {
  return std::string{architecture_named(text).name};
}

DeviceInfo imitating(DeviceInfo device, std::string_view architecture) {
  if (architecture.empty() || device.id.kind == DeviceChoice::Kind::cpu) return device;
  const auto& [name, multiprocessor, bytes_per_cycle, cache_kib] = architecture_named(architecture);
  const std::uint32_t shared_bytes = multiprocessor.shared_bytes - multiprocessor.reserved_bytes;
  if (device.shared_memory_bytes < shared_bytes) {
    throw Error{Fault::usage,
                "{} cannot imitate {}, which has {} of shared memory to its {}. Use a larger card "
                "through CUDA, or leave --imitate out.",
                label_of(device),
                name,
                size_text(shared_bytes),
                size_text(device.shared_memory_bytes)};
  }
  const auto number_of = [](std::string_view sm) { return to_integer(sm.substr(3)); };
  if (!device.architecture.empty() && number_of(device.architecture) < number_of(name)) {
    throw Error{Fault::usage,
                "{} cannot imitate {}, which is newer than its {}. Choose an older one, or leave "
                "--imitate out.",
                label_of(device), name, device.architecture};
  }
  device.name += formatted(" imitating {}", name);
  device.code_name.clear();  // or it would share the real card's tuning file
  device.architecture = name;
  device.shared_memory_bytes = shared_bytes;
  device.multiprocessor = multiprocessor;
  device.bytes_per_second = bytes_per_cycle * device.multiprocessors * device.clock_mhz * 1e6;
  // A plan can count on no more cache than is really there.
  device.cache_bytes = std::min(device.cache_bytes, 1024 * cache_kib * device.multiprocessors);
  device.imitates = true;
  return device;
}

std::uint32_t padded_shared_bytes(std::uint32_t threads, std::uint32_t shared_bytes,
                                  const Multiprocessor& imitated, const Multiprocessor& real) {
  const std::uint32_t groups = groups_on(imitated, threads, shared_bytes);
  if (groups == 0 || groups_on(real, threads, shared_bytes) <= groups) return shared_bytes;
  // Just too much for one group more.
  const std::uint32_t share = real.shared_bytes / (groups + 1) / kSharedGranule * kSharedGranule;
  return share + kSharedGranule - real.reserved_bytes;
}

}  // namespace corella::gpu
