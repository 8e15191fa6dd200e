#include "cli/common/findings.hpp"
#include "cli/common/measurement.hpp"
#include "config/field.hpp"
#include "console/output.hpp"
#include "gpu/catalogue.hpp"
#include "platform/system.hpp"
#include "pow/keys.hpp"
#include "solver/self_test.hpp"
#include "support/log.hpp"

namespace corella::cli {
namespace {

// Long enough for a card to warm up, and to settle at the clock that it keeps.
constexpr double kMinedSeconds = 90;
constexpr double kTrialSeconds = 3;

Json blank_report(const Puzzle& puzzle) {
  Json members{{"puzzle", name_of(puzzle)},
               {"edge_bits", puzzle.edge_bits},
               {"known_cycles", known_graphs(puzzle).size()},
               {"found_cycles", 0}};
  for (const auto& name : split(
           "version system device name architecture memory_bytes multiprocessors clock_mhz "
           "shared_memory_bytes max_allocation_bytes max_group_threads imitates driver compiler "
           "tuning plan graphs_per_second graphs seconds cpu_cores bounty_graphs_per_second watts "
           "joules_per_graph dropped_edges stages",
           " "))
    members[name] = nullptr;
  members["warnings"] = members["failures"] = Json::array();
  return members;
}

// The steps of one report. Each that fails is noted, and those that can do without it still run.
class Inquiry {
 public:
  Inquiry(const DeviceOptions& device, const Puzzle& puzzle, bool json)
      : device_{device},
        options_{options_of(device.settings, puzzle)},
        findings_{json, blank_report(puzzle)} {}

  int run(double seconds) {
    log::redirect([this](log::Level level, std::string_view message) {
      if (level >= log::Level::warning) findings_.add_warning(message);
    });
    findings_.add("Corella", formatted("{} on {}", CORELLA_VERSION, platform::system_name()),
                  {{"version", CORELLA_VERSION}, {"system", platform::system_name()}});
    if (attempt("device", [&] { find_device(); })) {
      attempt("compiler", [&] { describe_compiler(); });
      attempt("ceilings", [&] { ceilings_ = ceilings_of(device(), options_); });
      attempt("plan", [&] { open(); });
    }
    if (trimmer_) {
      attempt("known cycles", [&] { find_known_cycles(); });
      attempt("speed", [&] { measure(seconds); });
      findings_.add("Dropped edges", std::to_string(dropped_edges_),
                    {{"dropped_edges", dropped_edges_}});
      if (dropped_edges_ > 0)
        findings_.add_failure("dropped edges", "each of them may cost a cycle.");
    }
    attempt("closing", [&] { trimmer_.reset(); });
    guard_.reset();
    log::redirect({});
    return findings_.finish();
  }

 private:
  bool attempt(const char* step, const std::function<void()>& work) {
    step_ = step;
    if (guard_) guard_->progress();
    try {
      work();
      return true;
    } catch (const std::exception& error) {
      findings_.add_failure(step, error.what());
      return false;
    }
  }

  [[nodiscard]] const gpu::DeviceInfo& device() const { return guard_->device(); }

  void find_device() {
    guard_ = std::make_unique<HangGuard>(device_, [this](const Error& hang) {
      findings_.add_failure(step_.load(), hang.what());
      return findings_.finish();
    });
    const gpu::DeviceInfo& card = device();
    findings_.add("Card", formatted("{} {}", label_of(card), card.architecture),
                  {{"device", to_string(card.id)},
                   {"name", card.name},
                   {"architecture", card.architecture},
                   {"imitates", card.imitates}});
    findings_.add(
        "Its limits",
        formatted(
            "{}, {} in one allocation, {} shared, {} threads a group; {} multiprocessors at {} MHz",
            size_text(card.memory_bytes), size_text(card.max_allocation_bytes),
            size_text(card.shared_memory_bytes), card.max_group_threads, card.multiprocessors,
            card.clock_mhz),
        {{"memory_bytes", card.memory_bytes},
         {"max_allocation_bytes", card.max_allocation_bytes},
         {"shared_memory_bytes", card.shared_memory_bytes},
         {"max_group_threads", card.max_group_threads},
         {"multiprocessors", card.multiprocessors},
         {"clock_mhz", card.clock_mhz}});
    findings_.add("Driver", card.driver.empty() ? "none" : card.driver, {{"driver", card.driver}});
    // Smaller graphs are for trying the command, which the CPU will do for.
    const bool wants_gpu =
        device_.choice.kind == DeviceChoice::Kind::strongest && options_.puzzle.has_mined_size();
    if (card.is_gpu || !wants_gpu) return;
    std::vector<std::string> reasons{
        formatted("No GPU was found. To try the CPU, use {}.",
                  options_.puzzle.family == Family::cuckaroo ? "--algo CR19" : "--edge-bits 19")};
    for (const auto& absent : gpu::survey().absent) reasons.push_back(absent.text());
    throw Error{Fault::no_device, "{}", join(reasons, "\n")};
  }

  void describe_compiler() {
    if (device().id.kind == DeviceChoice::Kind::cpu) return;
    const std::string compiler = gpu::open_device(device())->toolchain(false);
    findings_.add("Compiler", compiler, {{"compiler", compiler}});
  }

  void open() {
    const std::string tuning =
        differences(default_tuning(device()), tuning_for(device(), options_));
    findings_.add("Tuning", tuning.empty() ? "the default" : tuning, {{"tuning", tuning}});
    trimmer_ = open_trimmer(device(), options_);
    const std::string plan = trimmer_->description();
    findings_.add("Plan", formatted("{} in {}", name_of(options_.puzzle), plan), {{"plan", plan}});
  }

  void find_known_cycles() {
    auto waiting = known_graphs(options_.puzzle);
    const std::size_t known = waiting.size();
    std::size_t found = 0;
    const auto next = [&](const std::stop_token&) -> std::optional<GraphTask> {
      if (waiting.empty()) return std::nullopt;
      GraphTask graph = waiting.back();
      waiting.pop_back();
      return graph;
    };
    const bool searched = attempt("known cycles", [&] {
      run_pipeline(*trimmer_, options_.puzzle, next, [&](const GraphResult& result) {
        found += result.proofs.empty() ? 0 : 1;
        dropped_edges_ += result.dropped_edges;
        guard_->progress();
      });
    });
    findings_.add("Known cycles", formatted("{} of {} found and verified", found, known),
                  {{"found_cycles", found}});
    if (searched && found < known)
      throw Error{Fault::self_test, "the device lost {} of them.", known - found};
  }

  void measure(double seconds) {
    const auto keys_of = std::bind_front(default_keys, options_.puzzle.family);
    const auto measured =
        Measurement::take(*trimmer_, options_.puzzle, keys_of, seconds, *guard_, ceilings_);
    const Benchmark& run = measured.run;
    dropped_edges_ += run.dropped_edges;
    const bool competes = options_.puzzle == Puzzle{32} && !device().imitates;
    const auto mark = bounty_mark_for(competes ? device().name : "");
    findings_.add(
        "Speed",
        formatted("{:.2f} graphs/s{}, over {} graphs in {:.0f} s, on {:.2f} of a CPU core",
                  run.graphs_per_second(),
                  mark ? formatted(" (Tromp's bounty asks for {:.1f})", mark.value_or(0)) : "",
                  run.graphs, run.seconds, measured.cpu_cores()),
        {{"graphs_per_second", run.graphs_per_second()},
         {"graphs", run.graphs},
         {"seconds", run.seconds},
         {"cpu_cores", measured.cpu_cores()},
         {"bounty_graphs_per_second", or_null(mark)}});
    const auto joules = measured.joules_per_graph();
    findings_.add(
        "Energy",
        joules ? formatted("{:.1f} J a graph at {:.0f} W", *joules, measured.watts.value_or(0))
               : "unknown: no sensor tells the power",
        {{"watts", or_null(measured.watts)}, {"joules_per_graph", or_null(joules)}});
    findings_.add_table(formatted("\n{}\n", measured.stages_table()),
                        {{"stages", measured.stages_json()}});
  }

  const DeviceOptions& device_;
  TrimmerOptions options_;
  Findings findings_;
  std::atomic<const char*> step_ = "";
  std::unique_ptr<HangGuard> guard_;
  std::optional<Ceilings> ceilings_;
  std::unique_ptr<Trimmer> trimmer_;
  std::uint64_t dropped_edges_ = 0;
};

class Report final : public Command {
 public:
  Report()
      : Command{{"report",
                 "Try a card for two minutes, and print what it takes to believe the result",
                 "corella report --device 0"}} {}

  void declare(SettingTable& table) override {
    table.toggle("--json", "Print JSON", json_);
    field(table, "--seconds", "S",
          "How long to measure the speed (90, or 3 for a size that no coin has)", seconds_,
          parse_seconds);
    algorithm_.declare(table);
    device_.declare(table);
  }

  int run() override {
    const Puzzle puzzle = algorithm_.puzzle();
    const double usual = puzzle.has_mined_size() ? kMinedSeconds : kTrialSeconds;
    return Inquiry{device_, puzzle, json_}.run(seconds_.value_or(usual));
  }

 private:
  bool json_ = false;
  std::optional<double> seconds_;
  AlgorithmChoice algorithm_;
  DeviceOptions device_;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<Report>(); }

}  // namespace corella::cli
