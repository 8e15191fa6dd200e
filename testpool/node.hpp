#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "comms/stratum/pool_end.hpp"
#include "support/clock.hpp"

namespace corella::testpool {

struct Rules {
  Coin coin = Coin::grin;
  unsigned min_edge_bits = kMinEdgeBits;
  unsigned proof_size = Puzzle{}.proof_size;
  std::uint64_t share_difficulty = 1;
  std::uint64_t network_difficulty = 16'384'000;  // one C32 cycle in a thousand
  Duration block_time = std::chrono::seconds{60};
  std::optional<Bytes> pre_pow;  // served for ever, in place of a moving chain
};

struct Judgement {
  std::optional<stratum::ErrorCode> error;
  std::optional<Hash> hash;
  std::uint64_t difficulty = 0;
  bool block = false;
  bool duplicate = false;  // Grin's node accepts it all the same

  [[nodiscard]] stratum::Answer answer() const;
};

// A make-believe chain, with the jobs and the share checks of a real node or pool.
class Node {
 public:
  Node(Rules rules, Time now);

  [[nodiscard]] const stratum::Job& newest_job() const { return jobs_.back(); }

  // Returns whether it is time to push the newest job.
  bool advance(Time now);
  // Gives a share of Tari's the height and the size that it does not state. A block makes the tip
  // move at the next advance().
  Judgement judge(stratum::Share& share);

 private:
  void add_template(Time now);

  Rules rules_;
  HeaderFields header_;
  std::uint64_t templates_ = 0;
  std::vector<stratum::Job> jobs_;  // on this tip
  std::set<std::pair<std::uint64_t, Hash>> seen_;
  Time next_tip_;
  Time next_template_;
};

}  // namespace corella::testpool
