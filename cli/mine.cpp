#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <random>

#include "cli/mining_report.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "config/values.hpp"
#include "master/master.hpp"
#include "support/log.hpp"
#include "testpool/server.hpp"

namespace corella::cli {
namespace {

std::uint64_t random_nonce() {
  std::random_device entropy;
  return std::uniform_int_distribution<std::uint64_t>{}(entropy);
}

class Mine final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"mine", "Mine for a pool, with one worker process for each device",
            "corella mine --algo C32 --pool HOST:PORT --user WALLET.RIG"};
  }

  void declare(Flags& flags) override {
    declare_pools(flags);
    flags.section("Work");
    flags.value("--algo", "NAME", "C32 for Grin, C31 for MWC (C32)",
                [this](const auto& text) { algorithm_bits_ = parse_algorithm(text); });
    declare_edge_bits(flags, edge_bits_);
    declare_proof_size(flags, settings_.proof_size);
    flags.value("--start-nonce", "N", "Replay from this nonce (random)", [this](const auto& text) {
      settings_.start_nonce = parse_integer("--start-nonce", text);
    });
    flags.value("--seconds", "S", "Stop after this long (never)", [this](const auto& text) {
      duration_ = from_seconds(parse_seconds("--seconds", text));
    });
    flags.value("--status-seconds", "S", "How often to print the status (30)",
                [this](const auto& text) {
                  status_period_ = from_seconds(parse_seconds("--status-seconds", text));
                });
    flags.toggle("--json", "Print shares and status as JSON, one value a line", json_);
    flags.toggle("--dry-run", "Check the settings, print them, and exit", dry_run_);

    flags.section("Devices");
    flags.value("--devices,--device", "D,D,...", "GPU numbers, cuda:N, opencl:N or cpu (all GPUs)",
                [this](const auto& text) { settings_.devices = parse_devices(text); });
    flags.value("--worker-program", "PATH", "Run this in place of corella for each worker",
                [this](const auto& text) { worker_program_ = text; });
    plan_.declare(flags);
    flags.refuse(
        "-p", "-p is the pool in some miners and the password in others. Write --pool or --pass.");
    flags.refuse("-c",
                 "-c means different things in different miners. Write the long flag; see --help.");
  }

  int run() override {
    complete_settings();
    if (dry_run_) {
      print_settings(settings_, json_);
      return 0;
    }
    // A closed or stalled log must not stop the mining.
    log::never_block();
    std::signal(SIGPIPE, SIG_IGN);
    EventLoop loop;
    std::optional<testpool::Server> demo_pool;
    if (demo_) {
      demo_pool.emplace(loop, Address{"127.0.0.1", 0},
                        testpool::Rules{.proof_size = settings_.proof_size});
      settings_.pools = {{.address = demo_pool->address(), .user = "demo"}};
    }
    Master master{loop, settings_, [this](const Finding& finding) {
                    if (json_) print_share_json(finding);
                  }};
    loop.on_interrupt([&] { master.stop(); });
    loop.every(status_period_, [&] { print_status(master.status(), false, json_); });
    if (duration_) loop.every(*duration_, [&] { master.stop(); });

    int status = 0;
    try {
      loop.run();
    } catch (const Error& error) {
      master.abort();
      for (const auto& line : split(error.what(), "\n")) log::error("{}", line);
      status = exit_status_of(error);
    }
    if (!master.status().workers.empty()) print_status(master.status(), true, json_);
    log::drain(std::chrono::milliseconds{500});
    // A name lookup or a write may still be hanging.
    std::_Exit(status);
  }

 private:
  void declare_pools(Flags& flags) {
    const auto into = [](std::vector<std::string>& values) {
      return [&values](const std::string& text) { values.push_back(text); };
    };
    flags.section("Pools");
    flags.repeated("--pool", "[stratum+ssl://]HOST:PORT", "A pool; repeat it for backups",
                   into(pools_.pools));
    flags.repeated("--user", "LOGIN", "For all pools, or one for each", into(pools_.users));
    flags.repeated("--pass", "PASSWORD", "Likewise", into(pools_.passwords));
    flags.repeated("--tls", "on|off", "Likewise; the same as stratum+ssl://", into(pools_.tls),
                   "on");
    flags.repeated("--tls-fingerprint", "SHA256|none", "Likewise; trust this certificate alone",
                   into(pools_.fingerprints));
    flags.value("--timeout", "S", "The deadline on each step with a pool or worker (15)",
                [this](const auto& text) {
                  settings_.timeout = from_seconds(parse_seconds("--timeout", text));
                });
    flags.toggle("--demo", "Mine on a built-in test pool, with graphs that suit the devices",
                 demo_);
  }

  void complete_settings() {
    settings_.pools = parse_pools(pools_);
    if (demo_ == !settings_.pools.empty()) {
      throw Error{Fault::usage,
                  "give either --pool HOST:PORT, or --demo for the built-in test pool."};
    }
    if (edge_bits_ != 0 && algorithm_bits_ != 0 && edge_bits_ != algorithm_bits_) {
      throw Error{Fault::usage, "--algo and --edge-bits disagree. Give only one."};
    }
    const unsigned chosen_bits = std::max(edge_bits_, algorithm_bits_);
    if (chosen_bits != 0) settings_.edge_bits = chosen_bits;
    settings_.cpu_fallback = demo_;
    settings_.fit_graph_to_devices = demo_ && chosen_bits == 0;

    if (access(worker_program_.c_str(), X_OK) != 0) {
      throw Error{Fault::usage, "--worker-program: {} cannot be run. Give a program's path.",
                  worker_program_};
    }
    settings_.worker_command = {worker_program_, "corella", "worker"};
    std::ranges::copy(plan_.arguments(), std::back_inserter(settings_.worker_command));
  }

  MiningSettings settings_{.start_nonce = random_nonce()};
  PoolFlags pools_;
  PlanOptions plan_;
  unsigned edge_bits_ = 0;  // these two are 0 unless given
  unsigned algorithm_bits_ = 0;
  // This very program, even once its file has been replaced or removed.
  std::string worker_program_ = "/proc/self/exe";
  std::optional<Duration> duration_;
  Duration status_period_ = std::chrono::seconds{30};
  bool demo_ = false;
  bool json_ = false;
  bool dry_run_ = false;
};

}  // namespace

std::unique_ptr<Command> mine_command() { return std::make_unique<Mine>(); }

}  // namespace corella::cli
