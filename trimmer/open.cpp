#include "trimmer/open.hpp"

#include <algorithm>

#include "gpu/catalogue.hpp"
#include "gpu/imitation.hpp"
#include "platform/folders.hpp"
#include "platform/system.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "trimmer/cpu_trimmer.hpp"
#include "trimmer/gpu_trimmer.hpp"

namespace corella {
namespace {

// OpenCL does not tell the bandwidth. A card with more memory than this has the fast, stacked kind.
constexpr std::uint64_t kLargestConsumerMemory = std::uint64_t{56} << 30;
constexpr double kStackedMemoryBytesPerCycle = 12;

// For the driver's own needs and the kernels' code.
constexpr std::uint64_t kReserveBytes = std::uint64_t{192} << 20;
constexpr std::uint64_t kDesktopBytes = std::uint64_t{768} << 20;

std::uint64_t reserve_of(const gpu::DeviceInfo& info, std::uint64_t free_bytes,
                         const TrimmerOptions& options) {
  if (options.kept_free) return kReserveBytes + std::min(free_bytes, *options.kept_free);
  if (info.shares_host_memory) return free_bytes / 2;
  return info.may_serve_desktop ? std::max(kDesktopBytes, info.memory_bytes / 10) : kReserveBytes;
}

// No card has so little memory, so the unit was probably left out.
std::string question_about_unit(std::uint64_t memory_cap) {
  constexpr std::uint64_t kMostMib = 100'000;
  constexpr std::uint64_t kMostGib = 200;
  if (memory_cap > kMostMib) return {};
  return formatted(" A size without a unit is in bytes: did you mean --memory {}{}?", memory_cap,
                   memory_cap > kMostGib ? "MiB" : "GiB");
}

std::vector<Plan> plans_for(const gpu::DeviceInfo& info, const DeviceLimits& limits,
                            const Tuning& tuning, const TrimmerOptions& options) {
  try {
    return all_plans(options.puzzle, limits, tuning, options.fixed_rounds);
  } catch (const Error& error) {
    const bool keeps_much = options.kept_free ? options.kept_free > 0U : info.may_serve_desktop;
    throw Error{
        error.fault(),
        "{}: {}{}{}",
        label_of(info),
        error.what(),
        question_about_unit(options.memory_cap),
        keeps_much ? " Some is kept free for the desktop, unless you add --keepfree 0." : ""};
  }
}

bool can_run(const gpu::Device& device, const Plan& plan) {
  return std::ranges::all_of(plan.kernels, [&](const KernelRow& row) {
    return device.can_compile(row.source(plan.arena.parts()));
  });
}

std::optional<Tuning> stored_tuning(const gpu::DeviceInfo& info, const TrimmerOptions& options) {
  if (options.tuning_folder.empty()) return std::nullopt;
  try {
    const TuningFile file{options.tuning_folder, info};
    const auto tuning = file.find(options.workload());
    if (tuning) log::info("{}: using the tuning in {}.", label_of(info), file.path().string());
    return tuning;
  } catch (const Error& error) {
    log::warning("Using the default tuning. {}", error.what());
    return std::nullopt;
  }
}

}  // namespace

TrimmerOptions options_of(const DeviceSettings& device, const Puzzle& puzzle) {
  std::ignore = adjusted({}, device.tuning);  // so that a mistake is refused at once
  const auto config = platform::config_folder();
  return {.puzzle = puzzle,
          .fixed_rounds = device.rounds.value_or(0),
          .memory_cap = device.memory_bytes.value_or(kUncapped),
          .shared_memory_cap = device.shared_memory_bytes.value_or(kUncapped),
          .kept_free = device.kept_free_bytes,
          .imitated = device.imitated.empty() ? "" : gpu::parse_imitation(device.imitated),
          .tuning_folder = config.empty() ? config : config / "tuning",
          .tuning = device.tuning,
          .compile = {.cache_folder = platform::cache_folder(),
                      .keep_folder = platform::path_of(device.keep_folder),
                      .line_info = device.line_info}};
}

Tuning tuning_for(const gpu::DeviceInfo& info, const TrimmerOptions& options) {
  return adjusted(stored_tuning(info, options).value_or(default_tuning(info)), options.tuning);
}

DeviceLimits limits_of(const gpu::DeviceInfo& info, std::uint64_t free_bytes,
                       const TrimmerOptions& options) {
  const auto shared_bytes =
      std::min<std::uint64_t>(options.shared_memory_cap, info.shared_memory_bytes);
  const std::uint64_t reserve = std::min(reserve_of(info, free_bytes, options), free_bytes);
  DeviceLimits limits{.memory_bytes = std::min(options.memory_cap, free_bytes - reserve),
                      .max_allocation_bytes = info.max_allocation_bytes,
                      .group = {static_cast<std::uint32_t>(shared_bytes), info.max_group_threads},
                      .multiprocessors = info.multiprocessors};
  const double hertz = 1e6 * info.clock_mhz;
  // A CPU's driver reports the clock of the moment, and the plan would vary with it.
  if (info.is_gpu && hertz > 0) limits.cycles_per_second = hertz;
  if (info.bytes_per_second > 0 && hertz > 0) {
    limits.bytes_per_cycle = info.bytes_per_second / hertz / info.multiprocessors;
  } else if (info.is_gpu && info.memory_bytes > kLargestConsumerMemory) {
    limits.bytes_per_cycle = kStackedMemoryBytesPerCycle;
  }
  if (info.cache_bytes > 0) limits.cache_bytes = info.cache_bytes / info.multiprocessors;
  return limits;
}

Plan plan_for(const gpu::Device& device, const DeviceLimits& limits,
              const TrimmerOptions& options) {
  const auto& info = device.info();
  const Tuning tuning = tuning_for(info, options);
  auto plans = plans_for(info, limits, tuning, options);
  // What the command line asks for is never replaced: compiling it says what is missing.
  if (can_run(device, plans.front()) || !options.tuning.empty()) return std::move(plans.front());
  if (tuning != default_tuning(info)) {
    log::warning("{}: using the default tuning, since the stored one needs NVRTC.", label_of(info));
    plans = plans_for(info, limits, default_tuning(info), options);
  }
  const auto prebuilt =
      std::ranges::find_if(plans, [&](const Plan& plan) { return can_run(device, plan); });
  return std::move(prebuilt != plans.end() ? *prebuilt : plans.front());
}

std::unique_ptr<Trimmer> open_fitting(const std::shared_ptr<gpu::Device>& device,
                                      DeviceLimits& limits, const std::function<Plan()>& best_plan,
                                      const gpu::CompileOptions& options) {
  while (true) {
    const Plan plan = best_plan();
    std::optional<Duration> unpaged;
    if (device->info().is_gpu && platform::pages_device_memory())
      unpaged = from_seconds(plan.seconds_on(limits));
    try {
      return make_gpu_trimmer(device, plan, options, unpaged);
    } catch (const Error& error) {
      if (error.fault() != Fault::out_of_memory) throw;
      log::warning("{} Trying a smaller plan.", error.what());
      limits.memory_bytes = plan.memory_bytes() / 10 * 9;
    }
  }
}

std::unique_ptr<Trimmer> open_trimmer(const std::shared_ptr<gpu::Device>& device,
                                      const TrimmerOptions& options) {
  const auto& info = device->info();
  auto limits = limits_of(info, device->free_bytes(), options);
  Plan plan;
  auto trimmer = open_fitting(
      device, limits, [&] { return plan = plan_for(*device, limits, options); }, options.compile);
  log::info("{}: {} takes {} of the {} that {}, and works on {} at a time.", label_of(info),
            name_of(options.puzzle), size_text(plan.memory_bytes()), size_text(limits.memory_bytes),
            limits.memory_bytes == options.memory_cap ? "--memory allows" : "is free for it",
            plan.workspaces > 1 ? formatted("{} graphs", plan.workspaces) : "one graph");
  log::debug("{}: its plan is {}.", label_of(info), plan.description());
  return trimmer;
}

std::unique_ptr<Trimmer> open_trimmer(const gpu::DeviceInfo& info, const TrimmerOptions& options) {
  if (info.id.kind != DeviceChoice::Kind::cpu) return open_trimmer(gpu::open_device(info), options);
  auto trimmer = make_cpu_trimmer(options.puzzle, options.fixed_rounds);
  const std::uint64_t free_bytes = std::min(options.memory_cap, info.memory_bytes);
  if (trimmer->memory_bytes() > free_bytes) {
    throw Error{Fault::out_of_memory,
                "cpu: {} needs {} of memory, and {} is free for it. Raise --memory.{}",
                name_of(options.puzzle),
                size_text(trimmer->memory_bytes()),
                size_text(free_bytes),
                question_about_unit(options.memory_cap)};
  }
  return trimmer;
}

}  // namespace corella
