#include "master/pools/pools.hpp"

#include <algorithm>
#include <utility>

#include "config/login.hpp"
#include "support/log.hpp"
#include "support/random.hpp"

namespace corella {
namespace {

using namespace std::chrono_literals;

constexpr int kTimeoutsForAReply = 2;
constexpr Duration kLastReplies = 1s;

}  // namespace

Pools::Pools(EventLoop& loop, const MiningSettings& settings, Callbacks callbacks)
    : loop_{loop},
      settings_{settings},
      callbacks_{std::move(callbacks)},
      policy_{settings.timeout, random_number()} {
  reconfigure();
}

void Pools::reconfigure() {
  const Time now = awake_time();
  auto before = std::exchange(links_, {});
  std::vector<std::optional<std::size_t>> origins;
  for (const PoolSettings& pool : settings_.pools) {
    const auto kept = std::ranges::find_if(
        before, [&](const auto& link) { return link && link->number && link->settings == pool; });
    Link& link = *links_.emplace_back(kept != before.end() ? std::move(*kept)
                                                           : std::make_unique<Link>(Link{pool}));
    origins.push_back(std::exchange(link.number, origins.size()));
    const bool is_free =
        settings_.may_mine(Family::cuckatoo) && settings_.may_mine(Family::cuckaroo);
    if (!link.has_spoken)
      link.expected = is_free && coin_of_address_in(pool.user) == Coin::tari
                          ? Family::cuckaroo
                          : settings_.puzzle.family;
  }
  for (auto& link : before) {
    if (!link) continue;
    if (std::exchange(link->number, std::nullopt)) link->dropped = now;
    links_.push_back(std::move(link));
  }
  policy_.rearrange(origins, settings_.max_latency);
  follow_policy(now);
  // The puzzle may have changed, and with it what their jobs are worth.
  for (const auto& link : links_) {
    const auto job = link->number ? link->newest_job : std::nullopt;
    if (const auto parting = job ? take_job(*link, *job) : std::nullopt) lose(*link, *parting);
  }
}

void Pools::tick(Time now) {
  for (const auto& link : links_) {
    if (link->session) link->session->tick(now);
  }
  std::erase_if(links_, [&](const auto& link) {
    const bool stays = link->number || (link->session && link->session->awaits_shares() &&
                                        now - link->dropped < kLastReplies);
    if (!stays) hang_up(*link);
    return !stays;
  });
  follow_policy(now);
  for (const auto& order : policy_.take_orders(now)) carry_out(order, now);
}

void Pools::carry_out(const PoolPolicy::Order& order, Time now) {
  using Kind = PoolPolicy::Order::Kind;
  Link& link = *links_[order.pool];
  switch (order.kind) {
    case Kind::dial:
      return dial(link);
    case Kind::ask_for_job:
      return link.session->ask_for_job(now);
    case Kind::keep_alive:
      return link.session->keep_alive(now);
    case Kind::retire:
      return hang_up(link);
    case Kind::hang_up:
      if (link.session->has_had_job()) return lose(link, {order.reason});
      if (!link.session->why_no_job().empty()) return lose(link, {link.session->why_no_job()});
      const bool is_own_node = link.settings.user.empty();
      return lose(
          link,
          {order.reason +
           (is_own_node
                ? ", as a node does that cannot reach its wallet listener (grin-wallet listen)"
                : "")});
  }
}

void Pools::dial(Link& link) {
  const auto opened = [this, &link] {
    if (!link.number) return;
    const Time now = awake_time();
    policy_.opened(*link.number, now);
    link.session = std::make_unique<PoolSession>(
        link.settings,
        PoolSession::Expectation{link.expected, settings_.may_mine(Family::cuckaroo)},
        kTimeoutsForAReply * settings_.timeout, callbacks_of(link), now);
  };
  const auto received = [this, &link](std::string_view line) {
    if (const auto parting =
            link.session ? link.session->receive(line, awake_time()) : std::nullopt)
      lose(link, *parting);
  };
  log::debug("Pool {}: connecting.", to_string(link.settings));
  link.connection = connect(
      loop_, link.settings, settings_.timeout,
      {opened, received, [this, &link](const std::string& reason) { lose(link, {reason}); }});
}

PoolSession::Callbacks Pools::callbacks_of(Link& link) {
  return {.send = [&link](const std::string& line) { link.connection->send(line); },
          .heard =
              [this, &link] {
                link.has_spoken = true;
                if (link.number) policy_.heard(*link.number, awake_time());
              },
          .answered =
              [this, &link](stratum::Request request, Duration latency) {
                link.has_understood = true;
                if (link.number) policy_.answered(*link.number, request, latency, awake_time());
              },
          .job = [this, &link](const stratum::Job& job) { return take_job(link, job); },
          .other_algorithm = [this, &link](const auto& wanted) { return rest(link, wanted); },
          .settled =
              [this, &link](Finding finding) {
                if (link.number) policy_.settled(*link.number, finding, awake_time());
                callbacks_.settled(std::move(finding));
              }};
}

std::optional<Parting> Pools::refusal_of(Coin coin) const {
  const Chain& chain = chain_of(coin);
  if (settings_.may_mine(chain.puzzle.family)) return std::nullopt;
  return Parting{formatted("its jobs are {}'s, which is not mined with {}. Leave out --algo and "
                           "--coin, or use another pool",
                           chain.name, name_of(settings_.puzzle)),
                 Parting::Cause::unusable_job};
}

std::string Pools::objection_to(const Link& link, Coin coin) const {
  const Chain& chain = chain_of(coin);
  if (coin == Coin::unknown && settings_.sizing == Sizing::by_chain)
    return "its headers are of no chain that Corella knows, so the graph's size is a guess. Give "
           "--algo";
  const Coin owner = coin_of_address_in(link.settings.user);
  if (owner != Coin::unknown && coin != Coin::unknown && owner != coin)
    return formatted(
        "its jobs are {}'s, but the login is a {} address. Give it a --user of its own", chain.name,
        chain_of(owner).name);
  if (!chain.has_no_use_for(settings_.puzzle_on(chain))) return {};
  return formatted("its jobs are {}'s, where {} can never make a block. Use --algo {}", chain.name,
                   name_of(settings_.puzzle), name_of(chain.puzzle));
}

std::optional<Parting> Pools::take_job(Link& link, const stratum::Job& job) {
  if (!link.number) return std::nullopt;
  if (auto refusal = refusal_of(job.coin)) return refusal;
  const Time now = awake_time();
  const bool resumed = in_use_ == &link && policy_.is_in_break();
  link.newest_job = job;
  link.has_understood = true;
  link.is_resting = false;
  link.expected = chain_of(job.coin).puzzle.family;
  policy_.gave_job(*link.number, job, objection_to(link, job.coin), now);
  if (!follow_policy(now) && in_use_ == &link) callbacks_.job(job, resumed);
  return std::nullopt;
}

std::optional<Parting> Pools::rest(Link& link, const stratum::OtherAlgorithm& wanted) {
  if (!link.number) return std::nullopt;
  if (auto refusal = refusal_of(wanted.coin)) return refusal;
  if (!std::exchange(link.is_resting, true)) {
    log::info(
        "Pool {}: its chain wants {} for the next block, and has no work for Corella until it "
        "wants Cuckatoo.",
        to_string(link.settings), wanted.name);
  }
  link.newest_job.reset();
  policy_.wants(*link.number, wanted.name, objection_to(link, wanted.coin), awake_time());
  follow_policy(awake_time());
  return std::nullopt;
}

void Pools::lose(Link& link, Parting parting) {
  if (link.session && !link.has_spoken) {
    parting.reason += formatted(". It never spoke stratum, so check the port{}",
                                link.settings.tls ? "" : "; if it is for TLS, use stratum+ssl://");
  }
  if (link.session && !link.has_understood) {
    // Servers of either kind hang up on the other's ids, or cannot parse them.
    const Family other = link.expected == Family::cuckaroo ? Family::cuckatoo : Family::cuckaroo;
    if (settings_.may_mine(other) && !link.settings.user.empty()) link.expected = other;
  }
  hang_up(link);
  if (!link.number) return;
  const Time now = awake_time();
  const Duration wait = policy_.lost(*link.number, parting, now);
  const auto what = formatted("{}: {}", to_string(link.settings), parting.reason);
  log::warning("Pool {}. Trying again {}.", what,
               wait == Duration{} ? "now" : formatted("in {:.1f} s", in_seconds(wait)));
  callbacks_.failed(what);
  follow_policy(now);
}

void Pools::hang_up(Link& link) {
  link.connection.reset();
  link.newest_job.reset();
  link.is_resting = false;
  if (const auto session = std::move(link.session)) session->close();
}

void Pools::tell_of_doubts(Time now) {
  for (const auto& link : links_) {
    if (!link->number) continue;
    const auto doubt = policy_.doubt_of(*link->number, now);
    if (std::exchange(link->is_doubted, !doubt.empty()) || doubt.empty()) continue;
    const auto complaint = formatted("{}: {}", to_string(link->settings), doubt);
    const double wait = in_seconds(policy_.left_on_bench(*link->number, now));
    log::warning("Pool {}. {} is used only if no better pool gives work.", complaint,
                 wait > 0 ? formatted("For {:.0f} s, it", wait) : "It");
    callbacks_.failed(complaint);
  }
}

bool Pools::follow_policy(Time now) {
  tell_of_doubts(now);
  const auto chosen = policy_.choose(now);
  const Link* const link = chosen ? links_[*chosen].get() : nullptr;
  if (link == std::exchange(in_use_, link)) return false;
  callbacks_.jobs_void();
  if (link == nullptr) return true;
  callbacks_.took_over(to_string(link->settings), chosen > 0);
  if (const auto job = link->newest_job) callbacks_.job(*job, false);
  return true;
}

void Pools::submit(Finding finding) {
  const Time now = awake_time();
  policy_.sent_share(in_use_->number.value_or(0), finding, now);
  in_use_->session->submit(std::move(finding), now);
}

bool Pools::await_shares() const {
  return std::ranges::any_of(
      links_, [](const auto& link) { return link->session && link->session->awaits_shares(); });
}

void Pools::close() {
  for (const auto& link : links_) hang_up(*link);
}

std::vector<PoolStatus> Pools::status() const {
  std::vector<PoolStatus> pools;
  for (const auto& link : links_) {
    if (link->number)
      pools.emplace_back(policy_.status_of(*link->number, awake_time())).name =
          to_string(link->settings);
  }
  return pools;
}

}  // namespace corella
