#include "tests/trimmer/kernels/kernel_alone.hpp"

namespace corella::test {
namespace {

// The kernels before it give each its input, in the first round of a plan with slices.
class PostedKernel : public KernelAlone {
 protected:
  static constexpr unsigned kBits = 14;

  // An entry of a list, other than a filler.
  struct Listed {
    std::uint32_t edge;
    std::uint32_t line;
    std::uint32_t place;  // of its octet
    std::uint32_t index;  // of the same, in memory
    std::uint32_t nth;
  };

  void SetUp() override {
    KernelAlone::SetUp();
    if (IsSkipped()) return;
    use(sliced_plan(kBits));
  }

  void use(const Plan& other) {
    bench.reset();
    plan = other;
    bench = std::make_unique<Workbench>(device(), plan, keys);
  }

  template <class Arguments>
  Arguments run_up_to(std::string_view kernel) {
    bench->run_up_to(bench->step_of(kernel));
    return arguments_of<Arguments>(bench->step_of(kernel));
  }
  void run(std::string_view kernel) { bench->run(bench->step_of(kernel)); }

  [[nodiscard]] std::uint32_t node_of(std::uint32_t edge, unsigned round = 1) {
    return round % 2 == 1 ? graph.edge(edge).u : graph.edge(edge).v;
  }
  [[nodiscard]] std::uint32_t line_of(std::uint32_t edge, unsigned round = 1) {
    return node_of(edge, round) >> plan.geometry.offset_bits();
  }
  [[nodiscard]] std::uint32_t constant(std::string_view name) const {
    return plan.kernels[bench->step_of("post").kernel].constant(name);
  }
  [[nodiscard]] bool bit(std::uint64_t offset, std::uint64_t index) const {
    return (bench->at<std::uint8_t>(offset, index / 8) >> index % 8 & 1) != 0;
  }

  static std::uint64_t offset_of(const kernels::Lists& lists, std::uint32_t line) {
    return lists.offset + (17ULL * lists.line_stride * (line - lists.first_line));
  }
  [[nodiscard]] std::uint8_t& tag_of(const kernels::Lists& lists, const Listed& entry) const {
    return bench->at<std::uint8_t>(offset_of(lists, entry.line),
                                   (16ULL * lists.line_stride) + entry.index);
  }

  [[nodiscard]] std::vector<Listed> listed_in(const kernels::Lists& lists,
                                              std::uint32_t lines) const {
    std::vector<Listed> all;
    for (std::uint32_t line = lists.first_line; line < lists.first_line + lines; ++line) {
      for (std::uint32_t page = 0, done = 0; page < plan.geometry.fine_buckets(); ++page) {
        const auto end =
            bench->at<std::uint32_t>(lists.ends_offset, (page * plan.geometry.lines()) + line);
        for (done = page % lists.segment_pages == 0 ? 0 : done; done < 8 * end; ++done) {
          const std::uint32_t place = (page / lists.segment_pages * lists.room) + (done / 8);
          const std::uint32_t index =
              (page / lists.segment_pages * lists.stride) + lists.lead + (done / 8);
          const std::uint32_t edge =
              page << plan.geometry.low_bits() |
              bench->at<std::uint16_t>(offset_of(lists, line), (8 * index) + (done % 8));
          if (done % 8 == 0 || edge != all.back().edge)
            all.push_back({edge, line, place, index, done % 8});
        }
      }
    }
    return all;
  }

  // These three are for the first line.
  [[nodiscard]] std::uint32_t receipt_of(const kernels::MailStep& on, const Listed& entry) const {
    return bench->at<std::uint16_t>(on.receipts_offset, (8 * entry.place) + entry.nth);
  }
  [[nodiscard]] std::uint32_t node_at(const kernels::MailStep& on, std::uint32_t tile,
                                      std::uint32_t receipt) const {
    const std::uint32_t places = constant("PLACES");
    const std::uint32_t fines = plan.geometry.fines();
    if (const std::uint32_t fine = receipt / places; fine < fines) {
      return fine << plan.geometry.low_bits() |
             bench->at<std::uint16_t>(on.envelopes_offset,
                                      (((fine * on.tiles) + tile) * places) + (receipt % places));
    }
    for (std::uint32_t fine = 0; fine < fines; ++fine) {
      for (const auto& [reply, note] : bench->entries(on.spills, 0, fine)) {
        if (reply == (tile * constant("SPILLS")) + receipt - (fines * places))
          return fine << plan.geometry.low_bits() | note;
      }
    }
    throw std::logic_error{"the spill is missing"};
  }
  [[nodiscard]] bool reply_to(const kernels::MailStep& on, const Listed& entry) const {
    const std::uint32_t places = constant("PLACES");
    const std::uint32_t tile = entry.place / on.tile_octets;
    const std::uint32_t receipt = receipt_of(on, entry);
    const std::uint32_t first_spill = plan.geometry.fines() * places;
    if (receipt >= first_spill)
      return bit(on.spill_replies_offset, (tile * constant("SPILLS")) + receipt - first_spill);
    return bit(on.replies_offset,
               (((receipt / places * round_up(on.tiles, Mail::kBundle)) + tile) * places) +
                   (receipt % places));
  }

  void scramble(std::uint64_t offset, std::uint64_t bytes) {
    for (std::uint64_t i = 0; i < bytes; ++i)
      bench->at<std::uint8_t>(offset, i) = static_cast<std::uint8_t>(random_keys()[0]);
  }

  Keys keys = random_keys();
  Graph graph{keys, {kBits}};
  Plan plan;
  std::unique_ptr<Workbench> bench;
};

INSTANTIATE_TEST_SUITE_P(On, PostedKernel, gpu_back_ends(), OnDevice::kind_of);

TEST_P(PostedKernel, ListSortsTheWantedEdgesOfItsSliceByLine) {
  for (const unsigned round : {1U, 2U}) {
    const Step& step = bench->step_of("list", round);
    const auto on = arguments_of<kernels::ListStep>(step);
    if (round > 1) scramble(on.wanted_offset, edge_count(kBits) / 8);
    Edges expected;
    for (std::uint32_t edge = 0; edge < edge_count(kBits); ++edge) {
      if ((round == 1 || bit(on.wanted_offset, edge)) && line_of(edge, round) < on.lists.lines)
        expected.emplace(line_of(edge, round), edge);
    }
    bench->run(step);
    Edges found;
    for (const Listed& entry : listed_in(on.lists, on.lists.lines)) {
      found.emplace(entry.line, entry.edge);
      ASSERT_EQ(tag_of(on.lists, entry),
                (entry.edge >> plan.geometry.low_bits()) % on.lists.segment_pages);
    }
    EXPECT_EQ(found, expected);
    EXPECT_EQ(bench->counts()[kernels::kTallyEntering + round], expected.size());
  }
}

TEST_P(PostedKernel, PostPutsEachNodeWhereItsReceiptSays) {
  const auto on = run_up_to<kernels::MailStep>("post");
  run("post");
  std::size_t spills = 0;
  for (const Listed& entry : listed_in(on.lists, 1)) {
    ASSERT_EQ(node_at(on, entry.place / on.tile_octets, receipt_of(on, entry)),
              node_of(entry.edge));
    spills += receipt_of(on, entry) >= plan.geometry.fines() * constant("PLACES") ? 1 : 0;
  }
  EXPECT_GT(spills, 3);
}

TEST_P(PostedKernel, JudgeTellsWhichNodesHaveNoPartner) {
  const auto on = run_up_to<kernels::MailStep>("judge");
  run("judge");
  std::set<std::uint32_t> nodes;
  for (const Listed& entry : listed_in(on.lists, 1)) nodes.insert(node_of(entry.edge));
  for (const Listed& entry : listed_in(on.lists, 1))
    ASSERT_EQ(reply_to(on, entry), !nodes.contains(node_of(entry.edge) ^ 1));
  EXPECT_GT(nodes.size(), 1000);
}

TEST_P(PostedKernel, CollectTagsEachEntryWithItsReply) {
  const auto on = run_up_to<kernels::MailStep>("collect");
  scramble(on.spill_replies_offset, on.tiles * constant("SPILLS") / 8);
  run("collect");
  const auto entries = listed_in(on.lists, 1);
  for (const Listed& entry : entries)
    ASSERT_EQ(tag_of(on.lists, entry) >> entry.nth & 1, reply_to(on, entry));
  EXPECT_GT(entries.size(), 1000);
}

TEST_P(PostedKernel, DepositClearsTheTaggedEdgesAndNotesTheJudged) {
  const auto on = run_up_to<kernels::DepositStep>("deposit");
  std::vector<bool> alive(edge_count(kBits), true);
  std::vector<bool> unjudged = alive;
  const auto entries = listed_in(on.lists, on.lists.lines);
  for (const Listed& entry : entries)
    scramble(offset_of(on.lists, entry.line) + (16ULL * on.lists.line_stride) + entry.index, 1);
  for (const Listed& entry : entries) {
    alive[entry.edge] = (tag_of(on.lists, entry) >> entry.nth & 1) == 0;
    unjudged[entry.edge] = false;
  }
  run("deposit");
  for (std::uint32_t edge = 0; edge < edge_count(kBits); ++edge) {
    ASSERT_EQ(bit(on.alive_offset, edge), alive[edge]) << edge;
    ASSERT_EQ(bit(on.unjudged_offset, edge), unjudged[edge]) << edge;
  }
  EXPECT_GT(entries.size(), 1000);
}

TEST_P(PostedKernel, RelistSortsTheUntaggedEdgesByTheirOtherLine) {
  use(posted_plan(kBits));
  const auto on = run_up_to<kernels::RelistStep>("relist");
  Edges expected;
  for (const Listed& entry : listed_in(on.judged, on.judged.lines)) {
    if ((tag_of(on.judged, entry) >> entry.nth & 1) == 0)
      expected.emplace(line_of(entry.edge, 2), entry.edge);
  }
  run("relist");
  Edges found;
  for (const Listed& entry : listed_in(on.lists, on.lists.lines))
    found.emplace(entry.line, entry.edge);
  EXPECT_THAT(found, testing::AllOf(expected, testing::SizeIs(testing::Gt(1000))));
}

TEST_P(PostedKernel, SplitListsPutsEachEdgeInTheFineBucketOfItsNodeOnce) {
  use(posted_plan(kBits));
  const auto on = run_up_to<kernels::SplitListsStep>("split_lists");
  Edges expected;
  for (const Listed& entry : listed_in(on.lists, on.lists.lines))
    expected.emplace(node_of(entry.edge, on.round), entry.edge);
  run("split_lists");
  EXPECT_THAT(bench->in_fine_buckets(on.out),
              testing::AllOf(expected, testing::SizeIs(testing::Gt(1000))));
}

}  // namespace
}  // namespace corella::test
