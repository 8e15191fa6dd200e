#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

namespace corella {

// A point in the trimming of one graph.
struct Moment {
  enum Phase : std::uint8_t { start, middle, end };

  unsigned round = 0;
  Phase phase = start;

  auto operator<=>(const Moment&) const = default;
};

struct Lifetime {
  Moment first;
  Moment last;

  [[nodiscard]] static Lifetime of_rounds(unsigned first, unsigned last) {
    return {{first, Moment::start}, {last, Moment::end}};
  }
  [[nodiscard]] static Lifetime from_round(unsigned first) {
    return of_rounds(first, std::numeric_limits<unsigned>::max());
  }
  [[nodiscard]] bool meets(const Lifetime& other) const {
    return first <= other.last && other.first <= last;
  }
  bool operator==(const Lifetime&) const = default;
};

// The same bytes of each of the arena's parts.
struct Region {
  std::string_view name;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  Lifetime lifetime;

  [[nodiscard]] std::uint64_t end() const { return offset + bytes; }
  bool operator==(const Region&) const = default;
};

// The layout of a workspace's device memory. Regions share bytes only if their lifetimes do not
// meet. The memory comes in equal parts, for drivers that limit the size of one allocation; all
// sizes here are of one part.
class Arena {
 public:
  Arena() = default;
  Arena(unsigned parts, std::uint64_t capacity);

  // What a region of equal blocks takes, since they take turns in the parts.
  [[nodiscard]] std::uint64_t bytes_for(std::uint64_t blocks, std::uint64_t block_bytes) const;

  // At the lowest free offset, even if that is beyond the capacity.
  Region place(std::string_view name, std::uint64_t bytes, const Lifetime& lifetime);
  // For what an earlier region leaves at `offset`.
  Region inherit(std::string_view name, std::uint64_t offset, std::uint64_t bytes,
                 const Lifetime& lifetime);
  // The largest region that would not make the arena grow, or not beyond `limit`.
  [[nodiscard]] std::uint64_t largest_gap(const Lifetime& lifetime, std::uint64_t limit = 0) const;

  [[nodiscard]] unsigned parts() const { return parts_; }
  [[nodiscard]] std::uint64_t capacity() const { return capacity_; }
  [[nodiscard]] std::uint64_t part_bytes() const { return part_bytes_; }
  [[nodiscard]] bool fits() const { return part_bytes_ <= capacity_; }
  [[nodiscard]] const std::vector<Region>& regions() const { return regions_; }
  bool operator==(const Arena& other) const {
    return parts_ == other.parts_ && regions_ == other.regions_;
  }

  static constexpr std::uint64_t kAlignment = 256;

 private:
  // In order; the last one ends where the arena does, and may be empty.
  [[nodiscard]] std::vector<Region> gaps_during(const Lifetime& lifetime) const;

  unsigned parts_ = 1;
  std::uint64_t capacity_ = 0;
  std::uint64_t part_bytes_ = 0;
  std::vector<Region> regions_;  // by offset
};

}  // namespace corella
