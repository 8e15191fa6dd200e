#include <algorithm>

#include "cli/common/proof_check.hpp"
#include "config/algorithm.hpp"
#include "config/config_file.hpp"
#include "config/foreign_flags.hpp"
#include "config/login.hpp"
#include "config/sources.hpp"
#include "config/values.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/temporary_folder.hpp"

namespace corella::fuzz {
namespace {

// The flags of `mine`, checked as a dry run checks them.
class DryMine final : public cli::Command {
 public:
  DryMine() : Command{{"mine", "", ""}} {}
  void declare(SettingTable& table) override { settings_.declare(table); }
  void take(const SettingTable& /*table*/, const std::vector<Assignment>& flags) override {
    settings_ = SettingSources{flags}.read();
  }
  int run() override {
    const MiningSettings& settings = settings_.mining;
    require(!settings_text(settings_, -1).empty(), "settings can be shown");
    require(settings.puzzle.edge_bits >= kMinEdgeBits && settings.puzzle.edge_bits <= kMaxEdgeBits,
            "the graph has a size that Corella solves");
    return 0;
  }

 private:
  Settings settings_;
};

// The flags that only the standalone commands have.
class DrySolve final : public cli::Command {
 public:
  DrySolve() : Command{{"solve", "", ""}} {}
  void declare(SettingTable& table) override { graph_.declare(table); }
  int run() override {
    graph_.require_graphs(1);
    std::ignore = graph_.keys_of(graph_.first_nonce());
    return 0;
  }

 private:
  cli::GraphOptions graph_;
};

void unless_refused(const std::function<void()>& parse) {
  try {
    parse();
  } catch (const Error& error) {
    require(error.fault() == Fault::usage, "wrong settings are wrong usage");
  }
}

void run_dry(const std::vector<std::string>& words) {
  const std::array<std::unique_ptr<cli::Command>, 2> commands{std::make_unique<DryMine>(),
                                                              std::make_unique<DrySolve>()};
  unless_refused([&] {
    auto* const command = cli::parse_arguments(commands, words);
    if (command != nullptr) std::ignore = command->run();
  });
}

}  // namespace

// Each parser of values, without the cost of declaring the flags.
void value(std::string_view input) {
  const std::string text{input};
  unless_refused(
      [&] { require(from_seconds(parse_seconds("", text)) > Duration{}, "a period is above 0"); });
  unless_refused([&] { require(parse_size("", text) > 0, "a size is above 0"); });
  unless_refused([&] {
    const auto number = parse_integer("", text);
    require(parse_integer("", " " + text + "\r\n") == number, "surrounding space changes nothing");
  });
  unless_refused([&] {
    const auto bytes = parse_hex("", text);
    require(from_hex(to_hex(bytes)) == bytes, "bytes read as they print");
  });
  unless_refused([&] {
    const auto pool = parse_pools({.pools = {text}, .users = {"me"}}).at(0);
    require(parse_pool_address(to_string(pool)).address == pool.address,
            "a pool reads as it prints");
  });
  unless_refused([&] {
    for (const auto& device : parse_devices(text)) {
      require(parse_device(to_string(device)) == device, "a device reads as it prints");
    }
  });
  unless_refused([&] {
    const Tuning tuning = adjusted({}, text);
    require(adjusted({}, differences({}, tuning)) == tuning, "a tuning reads as it prints");
  });
  unless_refused([&] {
    const auto login = parse_login(text);
    require(parse_login(login) == login, "a clean login stays as it is");
  });
  unless_refused([&] { std::ignore = parse_fingerprint(text); });
  unless_refused([&] { std::ignore = parse_algorithm(text); });
  unless_refused([&] { std::ignore = parse_proxy_address(text); });
  unless_refused([&] {
    const auto sizes = parse_size_list("", text);
    require(parse_cards({.memory = sizes}, {}).size() == sizes.size(), "each size is a card's");
  });
  unless_refused([&] {
    for (const unsigned number : parse_number_list("", text, 1, kFullIntensity))
      require(number >= 1 && number <= kFullIntensity, "a list keeps to its limits");
  });
  const std::array addresses{text, std::string{"0000:0e:00.0"}};
  unless_refused([&] {
    require(find_slot(text, addresses).value_or(0) < addresses.size(),
            "a slot is one of those there");
  });
}

void batch_line(std::string_view input) {
  cli::GraphOptions graph;
  SettingTable table;
  graph.declare(table);
  for (const char* puzzle : {"cuckatoo10", "CR10"}) {
    graph = {};
    table.find("--algo")->set(puzzle);
    table.find("--proof-size")->set("8");
    require(cli::BatchCheck{graph}.judge(input).at("valid").is_boolean(),
            "each line gets a verdict");
  }
}

// One word a line.
void command_line(std::string_view input) {
  const auto words = split(input, "\n");
  const bool names_a_file = std::ranges::any_of(words, [](const std::string& word) {
    return word.find_first_of("/\\") != std::string::npos && !word.starts_with("stratum");
  });
  if (!names_a_file) run_dry(words);
}

void config_file(std::string_view input) {
  static const test::TemporaryFolder folder;
  try {
    std::ignore = parse_config(input, "");
  } catch (const Error&) {
    return;  // most inputs end here, a hundred times as fast
  }
  replace_file(folder.path() / "rig.json", input);
  run_dry({"mine", "--config", (folder.path() / "rig.json").string()});
}

// As each of the other miners' files. Applying the settings is slow, and `config` covers that.
void foreign_file(std::string_view input) {
  static const test::TemporaryFolder folder;
  for (const char* name : {"lolMiner.cfg", "grin-miner.toml"}) {
    replace_file(folder.path() / name, input);
    unless_refused([&] { std::ignore = read_config_file(folder.path() / name); });
  }
  unless_refused([&] { refuse_profile((folder.path() / "lolMiner.cfg").string(), "rig"); });
}

}  // namespace corella::fuzz
