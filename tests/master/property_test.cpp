#include <set>

#include "master/pools/session.hpp"
#include "master/shares/accounts.hpp"
#include "tests/property.hpp"

namespace corella::test {
namespace {

constexpr std::uint64_t kNoncesAtOnce = std::uint64_t{1} << 32;

// The master's bookkeeping, with the pool and the workers played by chance.
class Bookkeeping {
 public:
  void any_event() {
    constexpr std::array kEvents{
        &Bookkeeping::job,   &Bookkeeping::solution, &Bookkeeping::solution, &Bookkeeping::solution,
        &Bookkeeping::reply, &Bookkeeping::reply,    &Bookkeeping::pause};
    if (any_below(40U) == 39) return reconnect();
    (this->*kEvents.at(any_below(kEvents.size())))();
  }

  void reconnect() {
    session_.close();
    book_.retire_all();
    session_ = new_session();
  }

  [[nodiscard]] Ledger ledger() const { return accounts_.of_rig().yield_of({}).ledger; }
  [[nodiscard]] Ledger ledger_of(std::size_t worker) const {
    return accounts_.of_worker(worker).yield_of({}).ledger;
  }
  [[nodiscard]] bool awaits_replies() const { return session_.awaits_shares(); }

  std::vector<int> times_settled;  // of each solution

 private:
  PoolSession new_session() {
    return {
        {},
        {},
        30s,
        {.send =
             [this](const auto& line) {
               ids_.push_back(must(stratum::read_call(Coin::grin, line)).id);
             },
         .heard = [] {},
         .answered = [](stratum::Request, Duration) {},
         .job = [this](const auto& heard) { return book_.add(heard), std::optional<Parting>{}; },
         .settled = [this](const Finding& finding) { settle(finding); }},
        now_};
  }

  void hear(const std::string& line) {
    if (session_.receive(line, now_)) reconnect();
  }

  void job() {
    auto next = job_at(1 + any_below(3U), any_below(2U));
    next.difficulty = 1.0 + any_below(2U);
    hear(stratum::job_line(next));
    if (const auto work = book_.assign(false)) work_.push_back(*work);
  }

  // For any job so far; some are spoilt, and some come twice.
  void solution() {
    if (work_.empty()) return job();
    protocol::Job& work = work_[work_.size() - 1 - any_below(std::min(work_.size(), 2UL))];
    // Solving is the slow part, and every case has the same graphs.
    static std::map<std::pair<Bytes, std::uint64_t>, protocol::Solution> solved;
    auto& known = solved[{must(work.pre_pow), work.first_nonce % kNoncesAtOnce}];
    if (known.proof.empty())
      known =
          solve_tiny({.pre_pow = work.pre_pow, .first_nonce = work.first_nonce % kNoncesAtOnce});
    protocol::Solution found{work.id, known.nonce, known.proof};
    work.first_nonce = found.nonce + 1;
    if (any_below(10U) == 9) found.proof.back() ^= 1;

    Finding finding = accounts_.open(any_below(2UL), found, book_);
    finding.difficulty = times_settled.size();  // which nothing reads again, so it can name it
    times_settled.push_back(0);
    finding.outcome ? settle(finding) : session_.submit(finding, now_);
  }

  // To a recent request, answered or not, or to none.
  void reply() {
    const std::array<stratum::Answer, 4> answers{stratum::Done{}, stratum::Done{Hash{}},
                                                 stratum::ErrorCode::too_late,
                                                 stratum::ErrorCode::invalid_solution};
    const auto age = any_below(5UL);
    const auto id = age < ids_.size() ? ids_[ids_.size() - 1 - age] : "null";
    hear(stratum::answer_line(Coin::grin, {id, "submit"}, answers.at(any_below(answers.size()))));
  }

  void pause() {
    now_ += 1s * any_below(40U);
    session_.tick(now_);
  }

  void settle(const Finding& finding) {
    RC_ASSERT(finding.outcome.has_value());
    accounts_.settle(finding);
    ++times_settled.at(finding.difficulty);
  }

  Time now_;
  Accounts accounts_{2};
  JobBook book_{kTinyPuzzle, 0};
  std::vector<protocol::Job> work_;
  std::vector<std::string> ids_;
  PoolSession session_ = new_session();
};

TEST(LedgerProperty, AddsUpUnderAnyOrderOfEvents) {
  std::set<Outcome> outcomes_seen;
  for_all([&] {
    Bookkeeping books;
    for (unsigned events = any_below(120U); events > 0; --events) {
      books.any_event();
      const Ledger ledger = books.ledger();
      RC_ASSERT(ledger.solutions() == books.times_settled.size());
      RC_ASSERT(std::cmp_equal(ledger.pending(), std::ranges::count(books.times_settled, 0)));
      RC_ASSERT((ledger.pending() > 0) == books.awaits_replies());
    }
    books.reconnect();
    RC_ASSERT(books.times_settled == std::vector(books.ledger().solutions(), 1));
    RC_ASSERT(books.ledger().pending() == 0U);
    for (const Outcome outcome : kOutcomes) {
      RC_ASSERT(books.ledger().count(outcome) ==
                books.ledger_of(0).count(outcome) + books.ledger_of(1).count(outcome));
      if (books.ledger().count(outcome) > 0) outcomes_seen.insert(outcome);
    }
  });
  EXPECT_EQ(outcomes_seen.size(), kOutcomes.size());
}

}  // namespace
}  // namespace corella::test
