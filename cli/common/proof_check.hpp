#pragma once

#include "cli/common/options.hpp"

namespace corella::cli {

// Decimal or hexadecimal indices, or the packed bytes in hex. Throws a usage Error.
[[nodiscard]] Proof parse_proof(std::string_view text, const Puzzle& puzzle);

// An object with `valid`, and the difficulty and the hash, or the reason.
[[nodiscard]] nlohmann::ordered_json verdict_on(const Proof& proof, const GraphOptions& graph);

// Judges the lines of `verify --batch`, whose members mean what the flags of their names do.
class BatchCheck {
 public:
  static constexpr std::size_t kLongestLine = std::size_t{64} << 10;

  explicit BatchCheck(GraphOptions common);
  BatchCheck(const BatchCheck&) = delete;
  BatchCheck& operator=(const BatchCheck&) = delete;
  ~BatchCheck() = default;

  // As verdict_on(), for any bytes.
  [[nodiscard]] nlohmann::ordered_json judge(std::string_view line);

 private:
  [[nodiscard]] Proof take(std::string_view line);

  GraphOptions common_;
  GraphOptions graph_;
  SettingTable table_;                                           // bound to graph_
  std::vector<std::pair<std::string, const Setting*>> members_;  // in the order in which they apply
};

}  // namespace corella::cli
