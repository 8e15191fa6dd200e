#include "trimmer/gpu_trimmer.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "gpu/remedies.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "trimmer/lane.hpp"
#include "trimmer/paging_detector.hpp"
#include "trimmer/profile.hpp"
#include "trimmer/rounds/recovery.hpp"

namespace corella {
namespace {

// Drivers spin when a stream's queue is full (at about 1000 launches), so the host sleeps instead
// whenever it is this far ahead.
constexpr std::size_t kLaunchesPerMilestone = 128;
constexpr std::size_t kMilestonesAhead = 5;

constexpr std::size_t kTallyBytes = sizeof(std::uint32_t) * kernels::kTallyEntering;

Kernels build_kernels(gpu::Device& device, const Plan& plan, const gpu::CompileOptions& options) {
  Kernels kernels;
  for (const KernelRow& row : plan.kernels) {
    kernels.push_back(gpu::build_kernel(device, row.source(plan.arena.parts()), options));
  }
  return kernels;
}

// A lane, and what its users need to take turns at it.
struct Track {
  Track(gpu::Device& device, const Plan& plan, const Kernels& kernels)
      : lane{device, plan, kernels} {}

  Lane lane;
  std::mutex mutex;
  std::deque<std::unique_ptr<gpu::Event>> milestones;
};

// What one graph in flight has to itself.
struct Berth {
  Track* track;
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
    for (unsigned lane = 0; lane < plan_.choice.lanes; ++lane)
      tracks_.emplace_back(*device_, plan_, kernels_);
    // Lanes cover each other's pauses; a single one has its next graph queued behind this one.
    for (unsigned index = 0; index < std::max(2U, plan_.choice.lanes); ++index) {
      berths_.push_back({&tracks_[index % plan_.choice.lanes],
                         device_->allocate("a flag", sizeof(std::uint32_t)),
                         device_->pin(sizeof(std::uint32_t)),
                         device_->pin(kTallyBytes + plan_.survivor_bytes())});
      mark_abandoned(berths_.back(), 0);
    }
    if (unpaged) paging_.emplace(*unpaged * std::ssize(berths_));
  }

  [[nodiscard]] unsigned concurrency() const override {
    return static_cast<unsigned>(berths_.size());
  }
  [[nodiscard]] RoundRange rounds() const override { return plan_.rounds; }
  [[nodiscard]] std::uint64_t memory_bytes() const override { return plan_.memory_bytes(); }
  [[nodiscard]] std::string description() const override { return plan_.description(); }

  std::optional<Survivors> trim(const Keys& keys, const Goal& goal,
                                std::stop_token abandon) override {
    const auto berth = take_berth();
    const Ticket ticket{++last_ticket_, *berth->abandoned};
    const std::stop_callback on_abandon{
        abandon, [&] {
          try {
            mark_abandoned(*berth, ticket.number);
          } catch (const Error& error) {
            log::debug("{}", error.what());  // the graph's own stream reports a broken device
          }
        }};
    const Time began = Clock::now();
    enqueue(*berth, keys, goal, ticket, abandon)->wait();
    if (abandon.stop_requested()) return std::nullopt;
    if (paging_ && paging_->begins_with(Clock::now() - began)) {
      log::warning(
          "{}: it runs at under a quarter of its speed, so its memory is probably being paged out. "
          "Close other programs that use the card, or leave them more with --keepfree.",
          label_of(device_->info()));
    }

    const auto tally = berth->results->as<std::uint32_t>();
    if (tally[kernels::kTallyTicket] != ticket.number) {
      throw Error{Fault::device, "{}: the results of a graph did not arrive. {}",
                  label_of(device_->info()), gpu::kForAnUnstableCard};
    }
    const auto edges =
        berth->results->as<Edge>()
            .subspan(kTallyBytes / sizeof(Edge))
            .first(std::min(tally[kernels::kTallySurvivors], plan_.survivor_room(goal.rounds)));
    return Survivors{{edges.begin(), edges.end()}, tally[kernels::kTallyDropped]};
  }

  RecoveredEdges recover(const Keys& keys, std::span<const std::uint32_t> u_nodes) override {
    return recovery_.run(keys, u_nodes);
  }

  std::vector<StageProfile> profile(const Keys& keys, const Goal& goal) override {
    const auto berth = take_berth();
    const std::scoped_lock lock{berth->track->mutex};
    return profile_graph(*device_, berth->track->lane, plan_, keys, goal,
                         {++last_ticket_, *berth->abandoned});
  }

 private:
  struct GiveBack {
    GpuTrimmer* trimmer;
    void operator()(Berth* berth) const {
      const std::scoped_lock lock{trimmer->berths_mutex_};
      berth->taken = false;
      trimmer->berth_freed_.notify_one();
    }
  };

  std::unique_ptr<Berth, GiveBack> take_berth() {
    std::unique_lock lock{berths_mutex_};
    berth_freed_.wait(lock, [&] { return !std::ranges::all_of(berths_, &Berth::taken); });
    Berth& berth = *std::ranges::find(berths_, false, &Berth::taken);
    berth.taken = true;
    lock.unlock();
    std::unique_ptr<Berth, GiveBack> taken{&berth, GiveBack{this}};
    if (const auto signalled = std::move(berth.signalled)) signalled->wait();
    return taken;
  }

  // Returns the event that marks the results' arrival.
  std::unique_ptr<gpu::Event> enqueue(Berth& berth, const Keys& keys, const Goal& goal,
                                      const Ticket& ticket, const std::stop_token& abandon) {
    const auto steps = plan_.steps(goal, plan_.choice.lanes);
    auto& [lane, mutex, milestones] = *berth.track;
    const std::scoped_lock lock{mutex};
    lane.begin_graph();
    launch_in_turn(lane, steps.front(), keys, ticket);
    for (std::size_t i = 1; i < steps.size() && !abandon.stop_requested(); ++i) {
      lane.launch(steps[i], keys, ticket);
      if (i % kLaunchesPerMilestone != 0) continue;
      milestones.push_back(lane.stream().record());
      if (milestones.size() > kMilestonesAhead) {
        milestones.front()->wait();
        milestones.pop_front();
      }
    }
    const auto results = berth.results->bytes();
    lane.stream().download(lane.counts(), results.first(kTallyBytes));
    lane.stream().download(
        lane.survivors(),
        results.subspan(kTallyBytes, sizeof(Edge) * plan_.survivor_room(goal.rounds)));
    return lane.stream().record();
  }

  // One lane at a time runs its first launch, a long one. That keeps lanes out of phase: one hashes
  // while another moves memory.
  void launch_in_turn(Lane& lane, const Step& first, const Keys& keys, const Ticket& ticket) {
    const std::scoped_lock lock{starting_mutex_};
    if (last_started_) last_started_->wait();
    lane.launch(first, keys, ticket);
    last_started_ = lane.stream().record();
  }

  // Goes by a stream of its own, past the kernels that are queued. It does not wait, since its
  // caller may be the thread that must report a hang.
  void mark_abandoned(Berth& berth, std::uint32_t ticket) {
    const std::scoped_lock lock{signal_mutex_};
    berth.signal->as<std::uint32_t>()[0] = ticket;
    signal_stream_->upload(berth.signal->bytes(), *berth.abandoned);
    berth.signalled = signal_stream_->record();
  }

  std::shared_ptr<gpu::Device> device_;
  Plan plan_;
  Kernels kernels_;
  Recovery recovery_;
  std::atomic<std::uint32_t> last_ticket_ = 0;
  std::optional<PagingDetector> paging_;

  std::mutex berths_mutex_;
  std::condition_variable berth_freed_;
  std::vector<Berth> berths_;
  std::deque<Track> tracks_;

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
