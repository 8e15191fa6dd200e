#include "trimmer/gpu_trimmer.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "gpu/remedies.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "trimmer/graph_check.hpp"
#include "trimmer/paging_detector.hpp"
#include "trimmer/profile.hpp"
#include "trimmer/rounds/recovery.hpp"
#include "trimmer/workspace.hpp"

namespace corella {
namespace {

// Drivers spin when a stream's queue is full (at about 1000 launches), so the host sleeps instead
// whenever it is this far ahead.
constexpr std::size_t kLaunchesPerMilestone = 128;
constexpr std::size_t kMilestonesAhead = 5;

constexpr std::size_t kTallyBytes = sizeof(std::uint32_t) * kernels::kTallyWords;

Kernels build_kernels(gpu::Device& device, const Plan& plan, const gpu::CompileOptions& options) {
  Kernels kernels;
  for (const KernelRow& row : plan.kernels) {
    kernels.push_back(gpu::build_kernel(device, row.source(plan.arena.parts()), options));
  }
  return kernels;
}

// A workspace, and what its users need to take turns at it.
struct Queue {
  Queue(gpu::Device& device, const Plan& plan, const Kernels& kernels)
      : workspace{device, plan, kernels} {}

  Workspace workspace;
  std::mutex mutex;
  std::deque<std::unique_ptr<gpu::Event>> milestones;
};

// What one graph in flight has to itself.
struct Slot {
  Queue* queue;
  std::unique_ptr<gpu::Buffer> abandoned;
  std::unique_ptr<gpu::PinnedMemory> signal;   // what is copied to `abandoned`
  std::unique_ptr<gpu::PinnedMemory> results;  // the tally, then the survivors
  std::unique_ptr<gpu::Event> signalled;       // the end of that copy
  bool taken = false;
};

class GpuTrimmer final : public Trimmer {
 public:
  GpuTrimmer(std::shared_ptr<gpu::Device> device, Plan plan, const gpu::CompileOptions& options,
             std::optional<Duration> unpaged)
      : device_{std::move(device)},
        plan_{std::move(plan)},
        kernels_{build_kernels(*device_, plan_, options)},
        recovery_{*device_, *kernels_.at(plan_.recover), plan_.geometry},
        signal_stream_{device_->open_stream(gpu::Priority::urgent)} {
    for (unsigned workspace = 0; workspace < plan_.workspaces; ++workspace)
      queues_.emplace_back(*device_, plan_, kernels_);
    // Workspaces cover each other's pauses; a single one has its next graph queued behind this one.
    for (unsigned index = 0; index < std::max(2U, plan_.workspaces); ++index) {
      slots_.push_back({&queues_[index % plan_.workspaces],
                        device_->allocate("a flag", sizeof(std::uint32_t)),
                        device_->pin(sizeof(std::uint32_t)),
                        device_->pin(kTallyBytes + plan_.survivor_bytes())});
      mark_abandoned(slots_.back(), 0);
    }
    if (unpaged) paging_.emplace(*unpaged * std::ssize(slots_));
  }

  [[nodiscard]] unsigned concurrency() const override {
    return static_cast<unsigned>(slots_.size());
  }
  [[nodiscard]] unsigned rounds() const override { return plan_.rounds.count; }
  [[nodiscard]] std::uint64_t memory_bytes() const override { return plan_.memory_bytes(); }
  [[nodiscard]] std::string description() const override { return plan_.description(); }

  std::optional<Survivors> trim(const Keys& keys, const Goal& goal,
                                std::stop_token abandon) override {
    const auto slot = take_slot();
    const GraphId graph_id{++last_id_, *slot->abandoned};
    const std::stop_callback on_abandon{
        abandon, [&] {
          try {
            mark_abandoned(*slot, graph_id.number);
          } catch (const Error& error) {
            log::debug("{}", error.what());  // the graph's own stream reports a broken device
          }
        }};
    const Time began = Clock::now();
    enqueue(*slot, keys, goal, graph_id, abandon)->wait();
    if (abandon.stop_requested()) return std::nullopt;
    if (paging_ && paging_->begins_with(Clock::now() - began)) {
      log::warning(
          "{}: it runs at under a quarter of its speed, so its memory is probably being paged out. "
          "Close other programs that use the card, or leave them more with --keepfree.",
          label_of(device_->info()));
    }

    const auto tally = slot->results->as<std::uint32_t>();
    if (tally[kernels::kTallyGraphId] != graph_id.number) {
      throw Error{Fault::device, "{}: the results of a graph did not arrive. {}",
                  label_of(device_->info()), gpu::kForAnUnstableCard};
    }
    const std::scoped_lock lock{check_mutex_};
    if (const auto fault = check_.fault_in(keys, goal, tally)) {
      throw Error{Fault::device, "{}: it miscomputes, and so loses cycles: {}. {}",
                  label_of(device_->info()), *fault, gpu::kForAnUnstableCard};
    }
    const auto edges =
        slot->results->as<Edge>()
            .subspan(kTallyBytes / sizeof(Edge))
            .first(std::min(tally[kernels::kTallySurvivors], plan_.survivor_room(goal.rounds)));
    return Survivors{{edges.begin(), edges.end()},
                     tally[kernels::kTallyDropped],
                     check_.short_cycles_in(goal, tally)};
  }

  RecoveredEdges recover(const Keys& keys, std::span<const std::uint32_t> u_nodes) override {
    return recovery_.run(keys, u_nodes);
  }

  std::vector<StageProfile> profile(const Keys& keys, const Goal& goal) override {
    const auto slot = take_slot();
    const std::scoped_lock lock{slot->queue->mutex};
    return profile_graph(*device_, slot->queue->workspace, plan_, keys, goal,
                         {++last_id_, *slot->abandoned});
  }

 private:
  struct GiveBack {
    GpuTrimmer* trimmer;
    void operator()(Slot* slot) const {
      const std::scoped_lock lock{trimmer->slots_mutex_};
      slot->taken = false;
      trimmer->slot_freed_.notify_one();
    }
  };

  std::unique_ptr<Slot, GiveBack> take_slot() {
    std::unique_lock lock{slots_mutex_};
    slot_freed_.wait(lock, [&] { return !std::ranges::all_of(slots_, &Slot::taken); });
    Slot& slot = *std::ranges::find(slots_, false, &Slot::taken);
    slot.taken = true;
    lock.unlock();
    std::unique_ptr<Slot, GiveBack> taken{&slot, GiveBack{this}};
    if (const auto signalled = std::move(slot.signalled)) signalled->wait();
    return taken;
  }

  // Returns the event that marks the results' arrival.
  std::unique_ptr<gpu::Event> enqueue(Slot& slot, const Keys& keys, const Goal& goal,
                                      const GraphId& graph_id, const std::stop_token& abandon) {
    const auto steps = plan_.steps(goal, plan_.workspaces);
    auto& [workspace, mutex, milestones] = *slot.queue;
    const std::scoped_lock lock{mutex};
    workspace.begin_graph();
    launch_in_turn(workspace, steps.front(), keys, graph_id);
    for (std::size_t i = 1; i < steps.size() && !abandon.stop_requested(); ++i) {
      workspace.launch(steps[i], keys, graph_id);
      if (i % kLaunchesPerMilestone != 0) continue;
      milestones.push_back(workspace.stream().record());
      if (milestones.size() > kMilestonesAhead) {
        milestones.front()->wait();
        milestones.pop_front();
      }
    }
    const auto results = slot.results->bytes();
    workspace.stream().download(workspace.counts(), results.first(kTallyBytes));
    workspace.stream().download(
        workspace.survivors(),
        results.subspan(kTallyBytes, sizeof(Edge) * plan_.survivor_room(goal.rounds)));
    return workspace.stream().record();
  }

  // One workspace at a time runs its first launch, a long one. That keeps workspaces out of phase:
  // one hashes while another moves memory.
  void launch_in_turn(Workspace& workspace, const Step& first, const Keys& keys,
                      const GraphId& graph_id) {
    const std::scoped_lock lock{starting_mutex_};
    if (last_started_) last_started_->wait();
    workspace.launch(first, keys, graph_id);
    last_started_ = workspace.stream().record();
  }

  // Goes by a stream of its own, past the kernels that are queued. It does not wait, since its
  // caller may be the thread that must report a hang.
  void mark_abandoned(Slot& slot, std::uint32_t graph_id) {
    const std::scoped_lock lock{signal_mutex_};
    slot.signal->as<std::uint32_t>()[0] = graph_id;
    signal_stream_->upload(slot.signal->bytes(), *slot.abandoned);
    slot.signalled = signal_stream_->record();
  }

  std::shared_ptr<gpu::Device> device_;
  Plan plan_;
  Kernels kernels_;
  Recovery recovery_;
  std::atomic<std::uint32_t> last_id_ = 0;
  std::optional<PagingDetector> paging_;
  std::mutex check_mutex_;
  GraphCheck check_{plan_};

  std::mutex slots_mutex_;
  std::condition_variable slot_freed_;
  std::vector<Slot> slots_;
  std::deque<Queue> queues_;

  std::mutex starting_mutex_;
  std::unique_ptr<gpu::Event> last_started_;

  std::mutex signal_mutex_;
  std::unique_ptr<gpu::Stream> signal_stream_;
};

}  // namespace

std::unique_ptr<Trimmer> make_gpu_trimmer(std::shared_ptr<gpu::Device> device, const Plan& plan,
                                          const gpu::CompileOptions& options,
                                          std::optional<Duration> unpaged) {
  return std::make_unique<GpuTrimmer>(std::move(device), plan, options, unpaged);
}

}  // namespace corella
