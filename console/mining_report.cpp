#include "console/mining_report.hpp"

#include "api/status_json.hpp"
#include "console/output.hpp"
#include "console/status_table.hpp"
#include "pow/chain.hpp"
#include "support/json.hpp"
#include "support/log.hpp"

namespace corella {

void print_algorithms(bool json) {
  for (const Chain& chain : known_chains()) {
    const auto algorithm = name_of(chain.puzzle);
    print_line(json ? json_text({{"algo", algorithm}, {"coin", chain.name}})
                    : formatted("--algo {:<4}  {}", algorithm, chain.name));
  }
}

void log_summary(const Settings& options) {
  const MiningSettings& settings = options.mining;
  log::info("Corella {}", CORELLA_VERSION);
  for (const auto& pool : settings.pools) {
    const char* const role = &pool == settings.pools.data() ? "Pool" : "Backup";
    log::info("  {}: {}{}{}", options.uses_test_pool() ? "Test pool" : role, to_string(pool),
              pool.user.empty() ? "" : " as ", pool.user);
  }
  if (const auto& proxy = settings.pools.at(0).proxy) log::info("  Proxy: {}", to_string(*proxy));
  for (std::size_t card = 0; card < settings.cards.size(); ++card) {
    const auto& limits = settings.cards[card].temperature_limits;
    if (!limits) continue;
    log::info("  {} pauses at {} C, and resumes at {} C",
              settings.cards.size() > 1 ? formatted("Worker {}", card) : "A card", limits->stop,
              limits->start);
  }
  if (const auto api = options.api_address()) log::info("  Dashboard: http://{}/", to_string(*api));
  if (!options.log_file().empty()) log::info("  Log file: {}", options.log_file());
  options.foreign.note_passed_over();
}

void print_status(const MiningStatus& status, bool final, const Settings& options) {
  for (const auto& line : status_table(status, options.style, false)) log::record(line);
  if (options.json) return log::result(api::status_json(status, final ? "summary" : "status"));
  log::result(join(status_table(status, options.style, log::results_have_colour()), "\n"));
}

void print_share_json(const Finding& finding) {
  log::result(json_text({{"event", "share"},
                         {"outcome", name_of(finding.outcome.value_or(Outcome::unanswered))},
                         {"reason", finding.reason},
                         {"worker", finding.worker},
                         {"height", finding.share.height},
                         {"nonce", finding.share.nonce},
                         {"difficulty", finding.difficulty},
                         {"hash", to_hex(finding.share.hash)},
                         {"block", finding.block},
                         {"proof", finding.share.proof}}));
}

}  // namespace corella
