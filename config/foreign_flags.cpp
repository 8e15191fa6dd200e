#include "config/foreign_flags.hpp"

#include <algorithm>
#include <array>

#include "config/pools.hpp"
#include "config/values.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace corella {
namespace {

struct ForeignFlag {
  std::string_view names;
  std::string_view refusal;               // without one, they are passed over
  std::string_view harmless = "0 * off";  // a refused flag with only these values is passed over
};

constexpr std::string_view kNoDnsOverHttps =
    "Corella cannot look names up over HTTPS alone. Give the pool's IP address, or use --socks5, "
    "whose proxy looks them up.";

constexpr auto kForeignFlags = std::to_array<ForeignFlag>({
    // Corella has its own way with these.
    {"--timeprint --devicesbypcie --share_check --connectattempts --log_date "
     "--watchdog_restart_delay --disablewatchdog"},
    // The looks of their own consoles.
    {"--basecolor --statsformat --hstats --vstats --help-format --compactaccept --shortaccept "
     "--log_stratum --log_newjob --silence --screen --user_id"},
    // Their own solvers.
    {"--asm --mode --singlethread --waitforrewind --kernel --computemode"},
    // Other algorithms.
    {"--pers --worker --proto --ethstratum --cache_dag --disable-dag-verify --dagdelay "
     "--enablezilcache --benchepoch --4g-alloc-size --zombie-tune --win4galloc --rebuild-defect "
     "--workmulti --lhrv3boost --lhrtune --lhrwait --ergo-prebuild "
     "--dag_mode --safe_dag --dag_limit --dag_gen_limit --lhr --lhr_tune --lhr_autotune "
     "--lhr_autotune_step --lhr_mode --contest_wallet"},
    // Mining a second one beside the first.
    {"--dualmode --dualpool --dualuser --dualpass --dualworker --dualtls --dualdevices "
     "--dualfactor --dualstratum --maxdualimpact"},
    // They matter only beside a flag that is refused.
    {"--tor_exit_node --maintenance_server --maintenance_port --maintenance_user "
     "--maintenance_pass --maintenance_ssl --maintenance_proto --maintenance_worker"},
    {"--maintenance_fee",
     "Corella mines for one login at a time, and pays no one a fee. Leave this flag out."},
    {"--tor", "Run Tor yourself, and write --socks5 127.0.0.1:9050."},
    {"--watchdog_mode --min_rig_speed",
     "To act on a card that fails, write --watchdog exit or --watchdogscript PATH."},
    {"--secure_dns", kNoDnsOverHttps},
    {"--dns-over-https", kNoDnsOverHttps, "0 1"},
    {"--cclk --mclk --coff --moff --pl --fan --no-oc-reset --cclock --mclock --lock_cclock "
     "--lock_mclock --lock_voltage --cvddc --mt --p2state --tfan --tfan_min --tfan_max",

     "Corella never changes a card's clocks, power or fans. Set them with nvidia-smi or "
     "nvidia-settings, or amd-smi for AMD, and leave these flags out."},
    {"--templimit_mem", "One sensor guards a card. Write --tmode memory --tstop CELSIUS."},
});

bool is_refused(const ForeignFlag& row, std::string_view list) {
  const auto values = split(lower_case(list), ", ");
  const auto is_harmless = [harmless = split(row.harmless, " ")](const std::string& value) {
    return std::ranges::count(harmless, value) > 0;
  };
  return !row.refusal.empty() && (values.empty() || !std::ranges::all_of(values, is_harmless));
}

// The value of each of `flags` among the words, which is empty where it has none.
std::vector<std::string> values_among(std::span<const std::string> words, std::string_view flags) {
  std::vector<std::string> values;
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (std::ranges::count(split(flags, " "), lower_case(name_in(words[index]))) > 0)
      values.push_back(value_after(words.subspan(index)));
  }
  return values;
}

bool is_path(const std::string& value) { return value.find_first_of("./\\") != std::string::npos; }

// lolMiner's pool, and GMiner's and XMRig's password. A password that was taken for a pool would
// be looked up, logged and shown, so any doubt is an error.
std::string meaning_of_p(const std::string& value, std::span<const std::string> words) {
  const auto count = [&](std::string_view flags) { return values_among(words, flags).size(); };
  if (count("--server -s --url -o") > 0) return "--pass";
  const auto parts = split(value, ":/");
  const bool is_address = parts.size() > 1 && !lacks_port(value) && to_integer(parts.back());
  if (!is_address && (count("--pool") > 0 || count("--port -n") == 0)) return "--pass";
  const bool has_other_pools =
      count("--pool --config") > 0 || std::ranges::any_of(values_among(words, "-c"), is_path);
  if (!has_other_pools && (is_address || count("-p") <= count("--port -n"))) return "--pool";
  throw Error{Fault::usage, "-p could be a pool here, or a password. Write --pool or --pass."};
}

// lolMiner's coin, GMiner's colour, and XMRig's config file.
std::string meaning_of_c(const std::string& value) {
  if (to_switch(value)) return "--color";
  if (value.empty() || value.starts_with('-'))
    throw Error{Fault::usage,
                "-c has no value to tell its meaning by. Write --coin, --color or --config."};
  return is_path(value) ? "--config" : "--coin";
}

}  // namespace

std::string name_in(const std::string& word) { return word.substr(0, word.find('=')); }

std::string value_after(std::span<const std::string> words) {
  const auto equals = words[0].find('=');
  if (equals != std::string::npos) return words[0].substr(equals + 1);
  return words.size() > 1 ? words[1] : "";
}

std::string respelt(const std::string& name, const std::string& value,
                    std::span<const std::string> words) {
  const auto flag = lower_case(name);
  if (flag == "-p") return meaning_of_p(value, words);
  if (flag == "-k") return "--kernel";
  if (flag == "-tm") return "--templimit_mem";  // and not -t with the value m
  if (flag == "-c") return meaning_of_c(value);
  if (flag != "--profile" && flag != "--json") return name;
  const auto json = join(values_among(words, "--json"), "");
  const bool json_is_file = !json.empty() && !json.starts_with('-') && !to_switch(json);
  if (flag == "--profile" || json_is_file)
    refuse_profile(json_is_file ? json : "user_config.json",
                   join(values_among(words, "--profile"), ""));
  return name;
}

void ForeignFlags::declare(SettingTable& table) {
  table.section("");
  for (const ForeignFlag& row : kForeignFlags) {
    for (const auto& name : split(row.names, " ")) {
      table
          .value(name, "", "",
                 [this, name, &row](const auto& values) {
                   (is_refused(row, values) ? refused_[std::string{row.refusal}] : passed_over_)
                       .push_back(name);
                 })
          .in_form(Setting::Form::foreign);
    }
  }
}

void ForeignFlags::refuse_if_harmful() const {
  std::vector<std::string> lines;
  lines.reserve(refused_.size());
  for (const auto& [reason, names] : refused_)
    lines.push_back(formatted("{}: {}", join(names, ", "), reason));
  if (!lines.empty()) throw Error{Fault::usage, "{}", join(lines, "\n")};
}

void ForeignFlags::note_passed_over() const {
  if (passed_over_.empty()) return;
  log::info("Passed over, since Corella has no use for {}: {}.",
            passed_over_.size() > 1 ? "them" : "it", join(passed_over_, ", "));
}

}  // namespace corella
