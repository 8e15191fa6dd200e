#include "cli/foreign_flags.hpp"

#include <algorithm>
#include <array>

#include "cli/command_line.hpp"
#include "cli/equal_command.hpp"
#include "config/mining.hpp"
#include "config/values.hpp"
#include "support/error.hpp"

namespace corella::cli {
namespace {

enum class Treatment : std::uint8_t { means, passed_over, refused };

struct ForeignFlag {
  std::string_view names;
  Treatment treatment;
  std::string_view meaning;               // Corella's flag, or the reason to refuse it
  std::string_view harmless = "0 * off";  // a refused flag with only these values is passed over
};

constexpr std::string_view kNoDnsOverHttps =
    "Corella cannot look names up over HTTPS alone. Give the pool's IP address, or use --socks5, "
    "whose proxy looks them up.";

constexpr std::array<ForeignFlag, 31> kForeignFlags{{
    {"--url -o", Treatment::means, "--pool"},
    {"--ssl", Treatment::means, "--tls"},
    {"--ssl_verification", Treatment::means, "--tls-verify"},
    {"--proxy", Treatment::means, "--socks5"},
    {"--list_devices", Treatment::means, "--list-devices"},
    {"--list-coins", Treatment::means, "--list-algos"},
    {"!--no-cl", Treatment::means, "--opencl"},
    {"-i", Treatment::means, "--intensity"},
    {"--templimit -t", Treatment::means, "--tstop"},
    {"-w", Treatment::means, "--watchdog"},
    {"--apiport --api", Treatment::means, "--api-port"},
    {"--apihost", Treatment::means, "--api-host"},
    {"--longstats --report_interval", Treatment::means, "--status-seconds"},
    {"--shortstats", Treatment::means, "--speed-seconds"},
    {"--electricity_cost", Treatment::means, "--electricity-cost"},
    {"--logs", Treatment::means, "--log"},
    {"--logfile -l", Treatment::means, "--log-file"},
    {"--nocolor !--color", Treatment::means, "--no-color"},
    // Corella has its own way with these.
    {"--timeprint --devicesbypcie --share_check --connectattempts --log_date "
     "--watchdog_restart_delay --disablewatchdog",
     Treatment::passed_over},
    // The looks of their own consoles.
    {"--basecolor --statsformat --hstats --vstats --help-format --compactaccept --shortaccept "
     "--log_stratum --log_newjob --silence --screen --user_id",
     Treatment::passed_over},
    // Their own solvers.
    {"--asm --mode --singlethread --waitforrewind --kernel --computemode", Treatment::passed_over},
    // Other algorithms.
    {"--pers --worker --proto --ethstratum --cache_dag --disable-dag-verify --dagdelay "
     "--enablezilcache --benchepoch --4g-alloc-size --zombie-tune --win4galloc --rebuild-defect "
     "--workmulti --lhrv3boost --lhrtune --lhrwait --ergo-prebuild "
     "--dag_mode --safe_dag --dag_limit --dag_gen_limit --lhr --lhr_tune --lhr_autotune "
     "--lhr_autotune_step --lhr_mode --contest_wallet",
     Treatment::passed_over},
    // Mining a second one beside the first.
    {"--dualmode --dualpool --dualuser --dualpass --dualworker --dualtls --dualdevices "
     "--dualfactor --dualstratum --maxdualimpact",
     Treatment::passed_over},
    // They matter only beside a flag that is refused.
    {"--tor_exit_node --maintenance_server --maintenance_port --maintenance_user "
     "--maintenance_pass --maintenance_ssl --maintenance_proto --maintenance_worker",
     Treatment::passed_over},
    {"--maintenance_fee", Treatment::refused,
     "Corella mines for one login at a time, and pays no one a fee. Leave this flag out."},
    {"--tor", Treatment::refused, "Run Tor yourself, and write --socks5 127.0.0.1:9050."},
    {"--watchdog_mode --min_rig_speed", Treatment::refused,
     "To act on a card that fails, write --watchdog exit or --watchdogscript PATH."},
    {"--secure_dns", Treatment::refused, kNoDnsOverHttps},
    {"--dns-over-https", Treatment::refused, kNoDnsOverHttps, "0 1"},
    {"--cclk --mclk --coff --moff --pl --fan --no-oc-reset --cclock --mclock --lock_cclock "
     "--lock_mclock --lock_voltage --cvddc --mt --p2state --tfan --tfan_min --tfan_max",
     Treatment::refused,
     "Corella never changes a card's clocks, power or fans. Set them with nvidia-smi or "
     "nvidia-settings, or amd-smi for AMD, and leave these flags out."},
    {"--templimit_mem", Treatment::refused,
     "One sensor guards a card. Write --tmode memory --tstop CELSIUS."},
}};

// A config file's names have hyphens, so each name with "_" gets that spelling too.
std::string with_hyphens(const std::string& name, const std::string& ours = {}) {
  const auto hyphenated = join(split(name, "_"), "-");
  return hyphenated == name || hyphenated == ours ? name : name + "," + hyphenated;
}

bool is_refused(const ForeignFlag& row, const std::vector<std::string>& words) {
  const auto values = split(lower_case(join(words, ",")), ", ");
  const auto is_harmless = [harmless = split(row.harmless, " ")](const std::string& value) {
    return std::ranges::count(harmless, value) > 0;
  };
  return row.treatment == Treatment::refused &&
         (values.empty() || !std::ranges::all_of(values, is_harmless));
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

}  // namespace

void ForeignFlags::declare(Flags& flags) {
  flags.respell_with(respelt);
  for (const ForeignFlag& row : kForeignFlags) {
    auto names = split(row.names, " ");
    if (row.treatment == Treatment::means) {
      const std::string ours{row.meaning};
      for (auto& name : names) name = with_hyphens(name, ours);
      flags.also_spelt(ours, join(names, ","));
      continue;
    }
    for (const auto& name : names) {
      flags.hidden(with_hyphens(name), [this, name, &row](const auto& values) {
        (is_refused(row, values) ? refused_[std::string{row.meaning}] : passed_over_)
            .push_back(name);
      });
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

}  // namespace corella::cli
