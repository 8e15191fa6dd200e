#include "master/rig/card_order.hpp"
#include "master/shares/job_book.hpp"
#include "master/shares/journal.hpp"
#include "tests/fixtures.hpp"
#include "tests/temporary_folder.hpp"

namespace corella::test {
namespace {

using News = JobBook::News;
using testing::ElementsAre;

TEST(JobBook, KnowsWorkByItsPrePowNotItsId) {
  JobBook book{kTinyPuzzle, 0};
  EXPECT_EQ(book.add(job_at(5)), News::new_tip);
  EXPECT_EQ(book.add(job_at(5)), News::repeat);
  EXPECT_EQ(book.add(job_at(5, 1)), News::same_tip);
  EXPECT_EQ(book.add(job_at(5)), News::same_tip);
  EXPECT_EQ(book.add(job_at(5, 1, 1)), News::new_tip);
  EXPECT_EQ(book.add(job_at(6, 1, 1)), News::new_tip);
}

TEST(JobBook, NeverHandsOutANonceTwice) {
  JobBook book{kTinyPuzzle, UINT64_MAX - 5};
  EXPECT_FALSE(book.assign(true));
  std::uint64_t unused = UINT64_MAX - 5;
  for (int reconnects = 0; reconnects < 10; ++reconnects) {
    book.add(job_at(5));
    const auto job = must(book.assign(true));
    EXPECT_EQ(job.first_nonce, unused);
    unused += job.nonce_count;
    book.retire_all();
    EXPECT_FALSE(book.assign(true));
  }
}

TEST(JobBook, SubmitsUnderTheSolutionsOwnJobUntilTheTipMoves) {
  JobBook book{kTinyPuzzle, 0};
  book.add(job_at(5));
  const auto early = solve_tiny(must(book.assign(true)));
  const auto late = solve_tiny(must(book.assign(true)));
  book.add(job_at(5, 1));
  const auto finding = book.assess(early);
  EXPECT_EQ(finding.outcome, std::nullopt);
  EXPECT_EQ(finding.share.job_id, "0");
  book.add(job_at(6));
  EXPECT_EQ(book.assess(late).outcome, Outcome::stale);
}

TEST(JobBook, CountsASolutionAsStaleOnceItsJobsIdNamesOtherWork) {
  JobBook book{kTinyPuzzle, 0};
  book.add(job_at(5));
  const auto replaced = solve_tiny(must(book.assign(true)));
  stratum::Job same_id = job_at(5, 1);
  same_id.id = job_at(5).id;
  EXPECT_EQ(book.add(same_id), News::replacement);
  const Finding late = book.assess(replaced);
  EXPECT_TRUE(late.outcome == Outcome::stale && late.gamble == Gamble::replaced_job);
  EXPECT_EQ(book.assess(solve_tiny(must(book.assign(false)))).outcome, std::nullopt);
  EXPECT_EQ(book.add(job_at(5)), News::replacement);
  EXPECT_EQ(book.assess(solve_tiny(must(book.assign(false)))).outcome, std::nullopt);
}

TEST(JobBook, GoesBackToAnEarlierJobThatComesAgainUnderAnotherId) {
  JobBook book{kTinyPuzzle, 0};
  book.add(job_at(5));
  book.add(job_at(5, 1));
  stratum::Job again = job_at(5);
  again.id = "1";
  EXPECT_EQ(book.add(again), News::replacement);
  const auto work = must(book.assign(false));
  EXPECT_EQ(work.pre_pow, again.pre_pow);
  const Finding finding = book.assess(solve_tiny(work));
  EXPECT_TRUE(!finding.outcome && finding.share.job_id == "1");
}

TEST(JobBook, TakesASolutionThatIsLateAndTooEasyForNoShareAtAll) {
  JobBook book{kTinyPuzzle, 0};
  auto job = job_at(5);
  job.difficulty = 0x1p60;
  book.add(job);
  const auto solution = solve_tiny(must(book.assign(true)));
  book.add(job_at(6));
  EXPECT_EQ(book.assess(solution).outcome, Outcome::below_target);
}

TEST(JobBook, HoldsASolutionToAFractionalDifficulty) {
  int shares = 0;
  JobBook book{kTinyPuzzle, 0};
  auto job = job_at(5);
  job.difficulty = 1.25;
  book.add(job);
  for (int trial = 0; trial < 200; ++trial) {
    const Finding finding = book.assess(solve_tiny(must(book.assign(false))));
    EXPECT_EQ(!finding.outcome,
              (finding.share.hash[0] * 256) + finding.share.hash[1] < 0x10000 / 1.25);
    shares += finding.outcome ? 0 : 1;
  }
  EXPECT_NEAR(shares, 160, 25);
}

TEST(JobBook, KeepsThePoolsPrefixAndRepeatsNoNonceWithinIt) {
  for (const Bytes& prefix : {Bytes{0xab}, {0xab, 0xcd}, {1, 2, 3}, {0xff, 0xff, 0xff, 0xff}}) {
    JobBook book{kTinyPuzzle, UINT64_MAX - 5};
    auto job = job_at(5);
    job.nonce_prefix = prefix;
    book.add(job);
    std::map<std::uint64_t, std::uint64_t> last_of_first;
    for (int turn = 0; turn < 1000; ++turn) {
      const auto work = must(book.assign(false));
      const std::uint64_t last = last_of_first[work.first_nonce] =
          work.first_nonce + work.nonce_count - 1;
      for (const std::uint64_t nonce : {work.first_nonce, last})
        EXPECT_TRUE(formatted("{:016x}", nonce).starts_with(to_hex(prefix)));
    }
    ASSERT_EQ(last_of_first.size(), 1000);
    EXPECT_EQ(std::ranges::adjacent_find(
                  last_of_first, [](auto one, auto next) { return one.second >= next.first; }),
              last_of_first.end());
    job.nonce_prefix[0] ^= 1;
    book.retire_all_but(job);
    EXPECT_EQ(book.add(job), News::new_tip);
    EXPECT_EQ(must(book.assign(true)).first_nonce >> 56, job.nonce_prefix[0]);
  }
}

TEST(JobBook, HoldsBackBadRepeatedAndWeakSolutions) {
  JobBook book{kTinyPuzzle, 0};
  auto job = job_at(5);
  job.difficulty = 0x1p64;
  book.add(job);
  const auto good = solve_tiny(must(book.assign(true)));
  EXPECT_EQ(book.assess({good.job, good.nonce + 1, good.proof}).outcome, Outcome::invalid);
  EXPECT_EQ(book.assess({good.job + 1, good.nonce, good.proof}).outcome, Outcome::invalid);
  EXPECT_EQ(book.assess(good).outcome, Outcome::below_target);
  EXPECT_EQ(book.assess(good).outcome, Outcome::invalid);
}

TEST(JobBook, RecognisesABlockFromTheStepInTotalDifficulty) {
  for (const std::uint64_t step : {20ULL, 1ULL << 60}) {
    JobBook book{kTinyPuzzle, 0};
    book.add({5, "0", 1, make_pre_pow({.height = 5, .total_difficulty = 100})});
    book.add({6, "0", 0x1p64, make_pre_pow({.height = 6, .total_difficulty = 100 + step})});
    const auto finding = book.assess(solve_tiny(must(book.assign(true))));
    EXPECT_EQ(finding.block, step == 20);
    EXPECT_EQ(finding.outcome == Outcome::below_target, !finding.block);
  }
}

TEST(JobBook, KeepsOnlyTheSameJobAcrossABreakAndSubmitsUnderItsNewTerms) {
  JobBook book{kTinyPuzzle, 0};
  book.add(job_at(5));
  const auto older = book.assess(solve_tiny(must(book.assign(true))));
  book.add(job_at(5, 1));
  const auto held = book.assess(solve_tiny(must(book.assign(false))));
  stratum::Job again = job_at(5, 1);
  again.id = "77";
  book.retire_all_but(again);
  EXPECT_EQ(book.add(again), News::repeat);
  EXPECT_EQ(book.assess_again(held).outcome, std::nullopt);
  EXPECT_EQ(book.assess_again(held).share.job_id, "77");
  EXPECT_EQ(book.assess_again(older).outcome, Outcome::stale);
  book.retire_all_but(job_at(5, 2));
  EXPECT_EQ(book.add(job_at(5, 2)), News::new_tip);
  EXPECT_EQ(book.assess_again(held).outcome, Outcome::stale);
}

TEST(DeviceSelection, GivesEachCardOneWorkerOnItsBestBackEnd) {
  const protocol::Devices rig{
      {{"cuda:0", "", 0, 1}, {"opencl:0", "", 0, 1}, {"opencl:1", "", 0, 0}, {"cpu"}}};
  const auto ids = [&](const char* choices) {
    std::vector<std::string> chosen;
    for (const auto& [device, absence] : select_devices({.devices = parse_devices(choices)}, rig))
      chosen.push_back(absence.empty() ? device.id : "no " + device.id);
    return chosen;
  };
  EXPECT_THAT(ids("all"), ElementsAre("opencl:1", "cuda:0"));
  EXPECT_THAT(ids("cpu,1,cpu"), ElementsAre("cpu", "cuda:0", "cpu"));
  EXPECT_THAT(error_of([&] { return ids("1,opencl:0"); }), HasSubstr("GPU 1 twice"));
  EXPECT_THAT(ids("0,2"), ElementsAre("opencl:1", "no 2"));
  EXPECT_THAT(error_of([&] { return ids("2"); }), HasSubstr("no device 2"));
  EXPECT_THAT(error_of([] { return select_devices({}, {{{"cpu"}}, {"No cuda"}}); }),
              HasSubstr("No cuda"));
}

TEST(DeviceSelection, TakesAListWithMoreValuesThanCardsForASignOfALostOne) {
  const auto selected = select_devices({.cards = {{}, {}}}, {{{"cuda:0", "", 0, 0}}});
  ASSERT_EQ(selected.size(), 2);
  EXPECT_EQ(selected[0].absence, "");
  EXPECT_THAT(selected[1].absence, HasSubstr("no device 1"));
}

TEST(DeviceSelection, InfersNoLostCardFromAListThatMayBeForThoseLeftOut) {
  const protocol::Devices rig{{{.id = "cuda:0", .gpu = 0, .vendor = "nvidia"},
                               {.id = "opencl:0", .gpu = 1, .vendor = "amd"}}};
  EXPECT_EQ(select_devices({.vendor = "nvidia", .cards = {{}, {}}}, rig).size(), 1);
  const auto selected = select_devices({.vendor = "nvidia", .cards = {{}, {}, {}}}, rig);
  ASSERT_EQ(selected.size(), 3);
  EXPECT_THAT(selected[1].absence, HasSubstr("no device 2"));
}

TEST(DeviceSelection, RefusesABusThatNamesOneCardInHexAndAnotherInDecimal) {
  const std::array<std::string, 3> buses{"0000:0a:00.0", "0000:10:00.0", "0000:01:00.0"};
  for (const char* slot : {"10:00", "10:0"})
    EXPECT_THAT(error_of([&] { return find_slot(slot, buses); }),
                HasSubstr("Write 0000:10:00.0 or 0000:0a:00.0"));
  for (const auto& [slot, card] :
       {std::pair{"0000:10:00.0", 1}, {"16:0", 1}, {"0a:00", 0}, {"1:0", 2}})
    EXPECT_EQ(find_slot(slot, buses), card) << slot;
}

TEST(CardLists, NeverGoToOtherCardsThanThoseTheyWereFor) {
  const TemporaryFolder folder;
  const auto cards = parse_cards({.intensity = {100, 50}, .stop_celsius = {0, 70}}, {});
  const auto shifts = [&](const char* choices, const std::vector<std::string>& buses) {
    protocol::Devices rig;
    for (const auto& bus : buses) {
      const auto gpu = static_cast<int>(rig.devices.size());
      rig.devices.push_back({.id = formatted("cuda:{}", gpu), .gpu = gpu, .pci_address = bus});
    }
    const MiningSettings settings{.devices = parse_devices(choices), .cards = cards};
    return may_have_shifted(settings, select_devices(settings, rig), folder.path());
  };
  EXPECT_TRUE(shifts("all", {"2:0"}));
  EXPECT_FALSE(shifts("0,1", {"1:0", "2:0", "3:0"}));
  EXPECT_TRUE(shifts("0,1", {"2:0", "3:0"}));
  EXPECT_FALSE(shifts("0,1", {"1:0", "2:0"}));
  EXPECT_FALSE(shifts("1:0,2:0", {"2:0"}));
  // A GPU that is left out hides the loss from select_devices().
  EXPECT_FALSE(shifts("all", {"1:0", "2:0"}));
  EXPECT_TRUE(may_have_shifted({.cards = cards}, {{{.pci_address = "2:0"}}}, folder.path()));
  EXPECT_EQ(strictest_of(cards).device.intensity, 50);
  EXPECT_EQ(must(strictest_of(cards).temperature_limits).stop, 70);
}

TEST(DeviceSelection, TakesAnIntegratedGpuOnlyAloneOrByName) {
  const protocol::Device integrated{.id = "opencl:0", .gpu = 0, .integrated = true};
  const protocol::Devices desktop{{{.id = "cuda:0", .gpu = 1, .integrated = false}, integrated}};
  ASSERT_EQ(select_devices({}, desktop).size(), 1);
  EXPECT_EQ(select_devices({}, desktop)[0].device.id, "cuda:0");
  EXPECT_EQ(select_devices({.devices = parse_devices("0,1")}, desktop).size(), 2);
  EXPECT_EQ(select_devices({.uses_cuda = false}, desktop)[0].device.id, "opencl:0");
  EXPECT_EQ(select_devices({}, {{integrated}})[0].device.id, "opencl:0");
}

TEST(DeviceSelection, LeavesOutOtherVendorsAndBackEnds) {
  const protocol::Devices rig{{{.id = "cuda:0", .gpu = 0, .vendor = "nvidia"},
                               {.id = "opencl:0", .gpu = 0, .vendor = "nvidia"},
                               {.id = "opencl:1", .gpu = 1, .vendor = "amd"}}};
  const auto only_card = [&](const MiningSettings& settings) {
    const auto selected = select_devices(settings, rig);
    return selected.size() == 1 ? selected[0].device.id : "several";
  };
  EXPECT_EQ(only_card({.vendor = "amd"}), "opencl:1");
  EXPECT_EQ(only_card({.vendor = "nvidia"}), "cuda:0");
  EXPECT_EQ(only_card({.uses_cuda = false}), "opencl:1");
  EXPECT_EQ(only_card({.uses_opencl = false}), "cuda:0");
  EXPECT_THAT(error_of([&] { return only_card({.vendor = "amd", .uses_opencl = false}); }),
              HasSubstr("leave no GPU"));
}

TEST(Journal, CountsRepeatsSoThatTheyPushNothingOut) {
  Journal journal;
  journal.note(log::Level::info, "rare", 1);
  for (int time = 2; time < 100; ++time) journal.note(log::Level::warning, "frequent", time);
  ASSERT_EQ(journal.entries().size(), 2);
  EXPECT_EQ(journal.entries()[0].count, 98);
  EXPECT_EQ(journal.entries()[0].time, 99);
  for (int event = 0; event < 100; ++event) journal.note(log::Level::info, std::to_string(event));
  EXPECT_EQ(journal.entries().size(), Journal::kMostEntries);
}

}  // namespace
}  // namespace corella::test
