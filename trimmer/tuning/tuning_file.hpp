#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pow/puzzle.hpp"
#include "trimmer/tuning/tuning.hpp"

// What `corella tune` has found for one model of card on one back end.
// docs/commands.md has the format.
namespace corella {

inline constexpr std::uint64_t kUncapped = std::numeric_limits<std::uint64_t>::max();

// What a tuning is good for.
struct Workload {
  Puzzle puzzle;
  std::uint64_t memory_cap = kUncapped;
  std::uint64_t shared_memory_cap = kUncapped;

  bool operator==(const Workload&) const = default;
};

struct StoredTuning {
  Workload workload;
  Tuning tuning;
  double graphs_per_second = 0;
  std::vector<std::string> passed_over;  // settings of other releases, which are no knobs here
  bool is_of_another_release = false;

  bool operator==(const StoredTuning&) const = default;
};

// Settings that the text lacks are taken from `defaults`. Throws a usage Error.
[[nodiscard]] std::vector<StoredTuning> parse_tunings(std::string_view text,
                                                      const Tuning& defaults);

class TuningFile {
 public:
  TuningFile(const std::filesystem::path& folder, const gpu::DeviceInfo& device);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  // These two throw an Error, and leave the file alone, if it is damaged or of a later version.
  [[nodiscard]] std::optional<Tuning> find(const Workload& workload) const;
  void store(const StoredTuning& winner) const;

 private:
  struct Contents {
    std::string text;
    std::vector<StoredTuning> tunings;
  };

  [[nodiscard]] Contents load() const;

  std::filesystem::path path_;
  Tuning defaults_;
};

}  // namespace corella
