#include <iostream>
#include <map>
#include <thread>

#include "cli/common/command.hpp"
#include "config/config_file.hpp"
#include "config/field.hpp"
#include "config/login.hpp"
#include "console/output.hpp"
#include "miner/mining_run.hpp"
#include "miner/plan_check.hpp"
#include "platform/child_process.hpp"
#include "platform/console.hpp"
#include "platform/folders.hpp"
#include "solver/hang_detector.hpp"
#include "support/files.hpp"

namespace corella::cli {
namespace {

constexpr int kDashboardPort = 8020;
constexpr std::size_t kMoneroLetters = 95;

// By each coin's ticker.
Json known_pools() {
  const std::map<std::string_view, std::string_view> text_of_file{
#include "embedded_pools.inc"
  };
  return Json::parse(text_of_file.at("known_pools.json"));
}

// Asks until `take` throws no Error.
template <class Take>
auto ask(std::string_view question, Take take) {
  for (std::string answer;;) {
    std::cout << question << ' ' << std::flush;
    if (!std::getline(std::cin, answer))
      throw Error{Fault::usage, "the questions got no more answers."};
    try {
      return take(std::string{trimmed(answer)});
    } catch (const Error& error) {
      print("  {}", printable(error.what()));
    }
  }
}

bool confirm(std::string_view question, bool usual) {
  return ask(formatted("{} [{}]", question, usual ? "Y/n" : "y/N"), [&](const std::string& answer) {
    const auto word = lower_case(answer);
    if (word.empty()) return usual;
    if (word == "y" || word == "n") return word == "y";
    if (const auto is_yes = to_switch(word)) return *is_yes;
    throw Error{Fault::usage, "Answer y or n."};
  });
}

// Enter takes the first. Nothing if the answer is no number.
std::optional<std::size_t> place_in_list(const std::string& answer, std::size_t size) {
  const auto number =
      answer.empty() ? 1 : to_integer(answer.substr(0, answer.find_last_not_of(".)") + 1));
  if (!number) return std::nullopt;
  if (*number < 1 || *number > size) throw Error{Fault::usage, "Give a number from 1 to {}.", size};
  return *number - 1;
}

const Chain& ask_for_coin(const Json& known) {
  std::vector<Coin> coins;
  for (const auto& entry : known.items()) {
    const Chain& chain = chain_of(coins.emplace_back(parse_algorithm(entry.key()).coin()));
    print("  {}  {} ({})", coins.size(), chain.name, chain.ticker);
  }
  return chain_of(ask("Which coin? [1]", [&](const std::string& answer) {
    if (const auto place = place_in_list(answer, coins.size())) return coins[*place];
    try {
      return parse_algorithm(split(answer, " ").at(0)).coin();
    } catch (const Error&) {  // whose advice is about flags
      throw Error{Fault::usage, "Give a number from 1 to {}, or the coin's name.", coins.size()};
    }
  }));
}

// In a process of its own, since this one may become a master, which loads no driver.
void show_cards(const Chain& chain) {
  print("\nYour cards, and whether {} fits:", chain.name);
  platform::ChildProcess lister{
      {platform::own_program(), {"corella", "--list-devices", "--coin", std::string{chain.ticker}}},
      ""};
  for (const Time end = Clock::now() + kLongestStart; !lister.ending() && Clock::now() < end;)
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
}

// A known pool keeps what is known of it, such as its TLS, however it is named.
Json pool_meant_by(const std::string& answer, const Json& pools) {
  if (const auto place = place_in_list(answer, pools.size())) return pools[*place];
  const auto has_this_name = [&](const Json& pool) {
    return lower_case(pool.value("name", "")).starts_with(lower_case(answer));
  };
  if (std::ranges::count_if(pools, has_this_name) == 1)
    return *std::ranges::find_if(pools, has_this_name);
  if (lacks_port(answer))
    throw Error{Fault::usage, "Give a number from 1 to {}, or HOST:PORT.", pools.size()};

  const PoolAddress typed = parse_pool_address(answer);
  for (Json pool : pools) {
    if (parse_pool_address(pool.value("pool", "")).address != typed.address) continue;
    if (typed.tls) pool["pool"] = answer;
    return pool;
  }
  return {{"pool", answer}, {"wants_password", true}};
}

Json ask_for_pool(const Json& pools) {
  print_line("");
  for (std::size_t place = 0; place < pools.size(); ++place)
    print("  {}  {}: {}", place + 1, pools[place].value("name", ""),
          pools[place].value("pool", ""));
  return ask("Which pool? Give its number, or any other as HOST:PORT. [1]",
             [&](const std::string& answer) { return pool_meant_by(answer, pools); });
}

std::string ask_for_login(const Chain& chain, const Json& pool, const std::string& usual_address) {
  print("\nThe pool needs {}.", pool.value("address", usual_address));
  return ask("Paste it here:", [&](const std::string& answer) {
    auto login = parse_login(answer);
    if (login.empty() && !is_private(parse_pool_address(pool.value("pool", "")).address.host))
      throw Error{Fault::usage, "Without it, the pool would pay nobody."};
    const Coin owner = coin_of_address_in(login);
    const bool pays_in_another_coin = pool.value("pays_in_another_coin", false);
    if (owner != Coin::unknown && (owner != chain.coin || pays_in_another_coin))
      throw Error{Fault::usage, "That is a {} address, which this pool does not pay to.",
                  chain_of(owner).name};
    const bool is_doubtful =
        pays_in_another_coin
            ? login.find_first_of("./+=") < kMoneroLetters || login.size() < kMoneroLetters
            : owner == Coin::unknown && chain.fault_in_address != nullptr && !login.empty();
    if (is_doubtful &&
        !confirm("That is no whole address. Is it the name of your account there?", false))
      throw Error{Fault::usage, "Copy the address from your wallet again."};
    return login;
  });
}

Json ask_for_settings() {
  const Json known = known_pools();
  const Chain& chain = ask_for_coin(known);
  show_cards(chain);
  const Json& of_coin = known.at(std::string{chain.ticker});
  const Json pool = ask_for_pool(of_coin.at("pools"));
  Json settings{{"coin", chain.ticker}, {"pool", pool.at("pool")}, {"api-port", kDashboardPort}};
  settings["user"] = ask_for_login(chain, pool, of_coin.at("address"));
  if (pool.value("wants_password", false)) {
    const auto password =
        ask("The password, if the pool wants one; it shows as you type:",
            [](const std::string& answer) {
              if (answer == legible(answer)) return answer;
              throw Error{Fault::usage, "That holds a control character. Type it again."};
            });
    if (!password.empty()) settings["pass"] = password;
  }
  return settings;
}

// Other endings would be read as other miners' formats.
std::string parse_file_name(std::string_view /*flag*/, const std::string& name) {
  if (name.empty() || lower_case(name).ends_with(".json")) return name;
  throw Error{Fault::usage, "The settings are JSON, so give a name that ends in .json."};
}

class Setup final : public Command {
 public:
  Setup()
      : Command{{"setup", "Ask for a coin, a pool and an address, and start mining",
                 "corella setup"}} {}

  void declare(SettingTable& table) override {
    field(table, "--config", "FILE",
          "Where to save the answers (config.json in Corella's folder of settings)", path_,
          parse_file_name);
  }

  int run() override {
    if (!platform::is_terminal(stdin)) {
      throw Error{Fault::usage,
                  "setup asks questions, and there is no terminal. Run `corella mine --pool "
                  "HOST:PORT --user ADDRESS.RIG` instead, or set CORELLA_POOL and CORELLA_USER."};
    }
    if (path_.empty()) path_ = usual_config_file().string();
    const Json settings = ask_for_settings();
    while (std::filesystem::exists(platform::path_of(path_)) &&
           !confirm(formatted("\n{} exists. Replace it?", legible(path_)), false)) {
      path_ = ask("Another file to save in, or nothing to leave:",
                  [](const std::string& answer) { return parse_file_name("", answer); });
      if (path_.empty()) return 0;
    }
    replace_file(platform::path_of(path_), json_text(settings, 2) + '\n', true);
    print(
        "\nSaved. To mine with it, run:\n  \"{}\" mine --config \"{}\"",
        legible(
            std::filesystem::weakly_canonical(platform::path_of(platform::own_program())).string()),
        legible(path_));
    if (!confirm("Start mining now?", true)) return 0;

    SettingSources sources{{{"config", {path_}}}, take_environment(), check_plans};
    // No variable takes the place of what was just chosen.
    std::erase_if(sources.environment, [](const Assignment& given) {
      return std::ranges::count(split("pool server port user pass demo algo coin", " "),
                                given.name) > 0;
    });
    run_miner(sources.read(), sources);
  }

 private:
  std::string path_;
};

}  // namespace

std::unique_ptr<Command> setup_command() { return std::make_unique<Setup>(); }

}  // namespace corella::cli
