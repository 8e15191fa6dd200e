#include "trimmer/openings/posted/posted.hpp"

#include <algorithm>

#include "kernels/shared_memory.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "trimmer/planning/rings.hpp"

namespace corella {
namespace {

constexpr unsigned kMostPostedRounds = 10;
constexpr unsigned kMostRoundsForWorkspaces = 2;  // a second gains less than a third round loses
constexpr std::uint32_t kMostListedSlices = 32;
// A line's mail takes some three times the memory of its fine buckets in the last round.
constexpr std::uint32_t kScratchLinesPerMailLine = 4;

KernelRow deposit_row(const PlanRequest& request, bool sliced) {
  return {.name = "deposit",
          .file = "kernels/openings/posted/deposit.cl",
          .shared = kernels::DepositMemory::bytes,
          .geometry = request.geometry,
          .threads = request.threads_for(std::clamp(4 * request.geometry.lines(), 32U, 256U)),
          .constants = {{"SLICED", sliced}, {"BITMAP_WORDS", request.geometry.fine_node_words()}},
          .traffic = {.swept = {.bytes = sliced ? 0.5 : 0.25},
                      .taken = {.bytes = 2.2, .operations = 16}}};
}

KernelRow split_lists_row(const PlanRequest& request) {
  const Tuning& tuning = request.tuning;
  return with_rings({.name = "split_lists",
                     .file = "kernels/openings/posted/split_lists.cl",
                     .shared = kernels::Rings::bytes,
                     .geometry = request.geometry,
                     .threads = tuning.split_threads,
                     .traffic = {.taken = {.bytes = 8.3, .hashes = 1, .operations = 72}}},
                    {std::min(2U, tuning.split_quads), tuning.packet, request.geometry.fines()},
                    request);
}

// The last round's cells fill the store from the front, and its lists lie so far in that no line of
// cells reaches those of a later line.
std::uint64_t clearance_of(const Listing& last, Room whole, const Draft& draft) {
  const Arena& arena = draft.arena;
  const std::uint32_t lines = draft.geometry.lines();
  std::uint64_t clearance = 0;
  for (std::uint32_t line = 1; line < lines; ++line) {
    const std::uint64_t written = arena.bytes_for(std::uint64_t{line} * lines, whole.bytes());
    const std::uint64_t read = last.bytes_for(arena, line / arena.parts() * arena.parts());
    clearance = std::max(clearance, written - std::min(written, read));
  }
  return round_up(clearance, Arena::kAlignment);
}

std::uint64_t bitmap_bytes(const Draft& draft) {
  return draft.arena.bytes_for(draft.geometry.fine_buckets(),
                               1U << (draft.geometry.low_bits() - 3));
}

Mail mail_for(Draft& draft, const Listing& listing, const PostedOpening::Choice& choice) {
  return Mail::plan(draft, listing, std::max(1U, choice.scratch_lines / kScratchLinesPerMailLine));
}

// The lists take what memory is left. Each slice is as large as can be, since the edges of later
// ones are hashed again.
PostedOpening::Round sliced_round(Draft& draft, unsigned number,
                                  const PostedOpening::Choice& choice) {
  Arena& arena = draft.arena;
  const std::uint32_t lines = draft.geometry.lines();
  const Lifetime lifetime = Lifetime::of_rounds(number, number);
  Listing listing = Listing::of(draft, number);
  listing.place_ends(draft, lifetime);
  PostedOpening::Round round{
      .mail = mail_for(draft, listing, choice),
      .unjudged = arena.place("unjudged edges", bitmap_bytes(draft), lifetime)};
  const std::uint64_t gap = arena.largest_gap(lifetime, arena.capacity());
  const auto fitting = static_cast<std::uint32_t>(
      std::clamp<std::uint64_t>(gap / listing.bytes_for(arena, 1) * arena.parts(),
                                divide_up(lines, kMostListedSlices), lines));
  listing.lists.offset = arena.place("lists", listing.bytes_for(arena, fitting), lifetime).offset;

  for (kernels::Lists lists = listing.lists; lists.first_line < lines;
       lists.first_line += fitting) {
    lists.lines = std::min(fitting, lines - lists.first_line);
    const bool is_last = lists.first_line + lists.lines == lines;
    round.slices.push_back({lists, draft.add_kernel(listing.list_row(draft, lists.first_line)),
                            draft.add_kernel(deposit_row(draft.request, !is_last))});
  }
  return round;
}

// From `first_round` on, each round's lists take the place of those before. It leaves the earlier
// rounds to be planned.
PostedOpening unsliced_from(Draft& draft, unsigned first_round,
                            const PostedOpening::Choice& choice) {
  Arena& arena = draft.arena;
  const unsigned last = choice.posted_rounds + 1;
  const Lifetime trimming{{last, Moment::middle}, {last, Moment::end}};
  PostedOpening opening{.whole = draft.cell_room_after(last)};
  if (first_round > 1)
    opening.alive = arena.place("live edges", bitmap_bytes(draft), {{1}, {first_round}});

  Listing listing = Listing::of(draft, first_round).followed_until(draft, last);
  const Region lists = arena.inherit(
      "lists", std::max(opening.alive.end(), clearance_of(listing, opening.whole, draft)),
      listing.bytes_for(arena, draft.geometry.lines()), {{first_round}, {last}});
  arena.inherit(
      "store", 0,
      std::max(lists.end(), arena.bytes_for(draft.geometry.cells(), opening.whole.bytes())),
      trimming);
  listing.lists.offset = lists.offset;
  opening.rounds.resize(last);
  for (unsigned round = first_round; round <= last; ++round) {
    if (round > first_round) listing = listing.next(draft);
    listing.place_ends(draft, {{round}, round < last ? Moment{round + 1} : trimming.last});
    const KernelRow row =
        round > first_round ? listing.relist_row(draft) : listing.list_row(draft, 0);
    opening.rounds[round - 1] = {{{listing.lists, draft.add_kernel(row)}},
                                 round < last ? mail_for(draft, listing, choice) : Mail{}};
  }
  const Region scratch = arena.place(
      "fine buckets", choice.scratch_lines * Splitting::line_bytes(draft, last), trimming);
  opening.trimming =
      SplitRound::plan(draft, Splitting::plan(draft, last, scratch, split_lists_row(draft.request)),
                       SplitRound::Output::whole_survivors);
  return opening;
}

// A second workspace gains less than any slicing loses.
unsigned first_unsliced_round(const Draft& draft, const PostedOpening::Choice& choice) {
  for (unsigned round = 1; round <= choice.posted_rounds && choice.workspaces == 1; ++round) {
    if (Listing::of(draft, round).bytes_for(draft.arena, draft.geometry.lines()) >
        draft.arena.capacity())
      continue;
    Draft trial = draft;
    unsliced_from(trial, round, choice);
    if (trial.arena.fits()) return round;
  }
  return choice.workspaces == 1 ? choice.posted_rounds + 1 : 1;
}

}  // namespace

std::vector<PostedOpening::Choice> PostedOpening::choices(const PlanRequest& request) {
  std::vector<Choice> all;
  const std::uint32_t most_lines = std::min(request.tuning.scratch_lines, request.geometry.lines());
  for (unsigned rounds = 0; rounds <= std::min(kMostPostedRounds, request.rounds.count - 1);
       ++rounds) {
    const unsigned most_workspaces =
        rounds <= kMostRoundsForWorkspaces ? request.most_workspaces() : 1;
    for (std::uint32_t lines = most_lines; lines > 0; lines /= 2) {
      for (unsigned workspaces = 1; workspaces <= most_workspaces; ++workspaces)
        all.push_back({workspaces, rounds, lines});
    }
  }
  return all;
}

PostedOpening PostedOpening::plan(Draft& draft, const Choice& choice) {
  const unsigned first_unsliced = first_unsliced_round(draft, choice);
  PostedOpening opening = unsliced_from(draft, first_unsliced, choice);
  for (unsigned round = 1; round < first_unsliced; ++round)
    opening.rounds[round - 1] = sliced_round(draft, round, choice);
  return opening;
}

Cells PostedOpening::schedule(Schedule& schedule) const {
  const Geometry& geometry = schedule.plan.geometry;
  const double all_lines = geometry.lines();
  const Slice* before = nullptr;
  for (unsigned round = 1; round <= rounds.size(); ++round) {
    const auto& [slices, mail, unjudged] = rounds[round - 1];
    for (const Slice& slice : slices) {
      const auto& [lists, list, deposit] = slice;
      if (before != nullptr && !before->deposit) {
        schedule.add(list, lists.segments, kernels::RelistStep{lists, before->lists, round});
      } else {
        const Region& wanted = lists.first_line == 0 ? alive : unjudged;
        schedule.add(list, lists.segments, kernels::ListStep{lists, wanted.offset, round},
                     1 - (lists.first_line / all_lines));
      }
      if (round < rounds.size()) mail.schedule(schedule, lists, round);
      if (deposit) {
        schedule.add(*deposit, geometry.fine_buckets(),
                     kernels::DepositStep{lists, alive.offset, unjudged.offset, round},
                     lists.lines / all_lines);
      }
      before = &slice;
    }
  }

  const Splitting& splitting = trimming.splitting;
  const auto add_split = [&](const kernels::Grid& fine, std::uint32_t first, std::uint32_t lines) {
    schedule.add(splitting.split.value_or(0), lines << splitting.spread_bits,
                 kernels::SplitListsStep{rounds.back().slices[0].lists, fine, first,
                                         splitting.spread_bits, splitting.round},
                 lines / all_lines);
  };
  return {transposed(
      trimming.schedule(schedule, add_split, schedule.grid({0, whole}, geometry.lines())))};
}

std::string PostedOpening::description() const {
  std::vector<std::uint64_t> slices;
  slices.reserve(rounds.size());
  for (const Round& round : rounds) slices.push_back(round.slices.size());
  return formatted("posted rounds {}, slices {}", rounds.size() - 1, join(slices, "+"));
}

}  // namespace corella
