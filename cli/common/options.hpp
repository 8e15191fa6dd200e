#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/common/command.hpp"
#include "config/algorithm.hpp"
#include "support/text.hpp"
#include "trimmer/open.hpp"

// Flags that several commands share.
namespace corella::cli {

// Which graphs: their puzzle, and how a nonce becomes keys.
class GraphOptions {
 public:
  void declare(SettingTable& table);

  [[nodiscard]] Puzzle puzzle() const;
  [[nodiscard]] bool has_source() const { return source_ != Source::unchosen; }
  [[nodiscard]] Coin coin() const;
  [[nodiscard]] HeaderFields header() const;
  [[nodiscard]] std::uint64_t first_nonce() const { return nonce_; }
  // Throws a usage Error unless there are `count` different graphs from the first nonce on.
  void require_graphs(std::uint64_t count) const;
  [[nodiscard]] Keys keys_of(std::uint64_t nonce) const;

 private:
  enum class Source : std::uint8_t { unchosen, header, pre_pow, mining_hash, keys };

  void choose(Source source);
  void take_nonce_from_header();

  AlgorithmChoice algorithm_;
  std::uint64_t nonce_ = 0;
  bool nonce_is_given_ = false;
  Source source_ = Source::unchosen;
  Bytes header_;
  Keys keys_{};
};

// One device, and how to use it.
struct DeviceOptions {
  void declare(SettingTable& table, bool with_timeout = true);
  [[nodiscard]] gpu::DeviceInfo resolve() const;

  DeviceChoice choice;
  DeviceSettings settings;
  std::optional<Duration> timeout;
};

}  // namespace corella::cli
