#include "gpu/compiler.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/gpu/counting_compiler.hpp"
#include "tests/temporary_folder.hpp"
#include "trimmer/open.hpp"

namespace corella::fuzz {
namespace {

// As a worker on an H100 would, if the tuning were for its workload.
void plan_with(const StoredTuning& stored) {
  constexpr std::uint64_t kMemory = std::uint64_t{79} << 30;
  const gpu::DeviceInfo card{.max_allocation_bytes = kMemory,
                             .shared_memory_bytes = 227 << 10,
                             .max_group_threads = 1024,
                             .multiprocessors = 132};
  const auto& [puzzle, memory_cap, shared_memory_cap] = stored.workload;
  require(puzzle_named(name_of(puzzle)) == puzzle, "a tuning is for a real graph");
  const auto limits =
      limits_of(card, kMemory, {.memory_cap = memory_cap, .shared_memory_cap = shared_memory_cap});
  const Plan plan = make_plan(puzzle, limits, stored.tuning);
  require(plan.memory_bytes() <= memory_cap, "a plan keeps to its memory");
  for (const Step& step : plan.steps({plan.rounds.count, 42}, plan.workspaces)) {
    const KernelRow& row = plan.kernels.at(step.kernel);
    require(step.groups > 0 && row.threads > 0 && row.threads <= card.max_group_threads &&
                row.shared_bytes() <= limits.group.shared_bytes,
            "every step can be launched");
  }
}

}  // namespace

void tuning_file(std::string_view input) {
  try {
    for (const auto& stored : parse_tunings(input, {})) plan_with(stored);
  } catch (const Error& error) {
    require(error.fault() == Fault::usage || error.fault() == Fault::out_of_memory,
            "a refusal has its kind");
  }
}

// The input is damage to a good entry: its first byte says where to cut, the rest is laid over it.
void cache_entry(std::string_view input) {
  static const test::TemporaryFolder folder;
  test::CountingCompiler device;
  const auto build = [&] {
    return gpu::build_kernel(device, {"entry", "kernel"}, {folder.path()});
  };
  build();
  std::filesystem::path path;
  for (const auto& file : std::filesystem::directory_iterator{folder.path()}) {
    if (file.is_regular_file()) path = file;
  }
  const std::string good = read_file(path).value_or("");
  std::string entry = good.substr(0, input.empty() ? 0 : static_cast<std::uint8_t>(input[0]));
  entry.resize(std::max(entry.size() + 1, input.size()) - 1);
  for (std::size_t i = 1; i < input.size(); ++i)
    entry[i - 1] = static_cast<char>(entry[i - 1] ^ input[i]);
  replace_file(path, entry);
  device.compiles = 0;
  build();
  // The checksum is no signature, and libFuzzer does forge it. That is left for the driver to
  // refuse.
  const auto image = entry.substr(std::min(entry.size(), 2 * sizeof(Hash)));
  const bool sealed = entry.starts_with(to_hex(blake2b(path.filename().string() + image)));
  require(sealed || device.foreign_images == 0, "no damage reaches the driver");
  require(device.compiles == (entry == good ? 0 : 1), "damage costs one recompile");
  require(read_file(path) == good, "the entry is mended");
}

}  // namespace corella::fuzz
