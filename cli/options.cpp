#include "cli/options.hpp"

#include <boost/endian/conversion.hpp>
#include <tuple>
#include <utility>

#include "config/algorithm.hpp"
#include "config/values.hpp"
#include "gpu/catalogue.hpp"
#include "gpu/imitation.hpp"
#include "platform/folders.hpp"
#include "pow/keys.hpp"
#include "pow/pre_pow.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace corella::cli {
namespace {

constexpr std::uint64_t kLargest32 = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint64_t kMostRounds = 10'000;

Keys parse_keys(const std::string& text) {
  const auto words = split(text, ", \t\r\n");
  Keys keys{};
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto key =
        words.size() == keys.size() ? to_integer(hex_digits(words[i]), 16) : std::nullopt;
    if (!key) {
      throw Error{Fault::usage,
                  "--keys: give four hexadecimal words of up to 16 digits, with commas between."};
    }
    keys.at(i) = *key;
  }
  return keys;
}

}  // namespace

// Flags are applied in the order of their declaration, so --edge-bits comes after the family.
void PuzzleOptions::declare(Flags& flags) {
  const auto choose_named = [this](const std::string& text) {
    const Algorithm named = parse_algorithm(text);
    choose(named.puzzle);
    if (named.named_coin) named_coin = named.named_coin;
  };
  flags.value("--algo,-a", "NAME", "C32 for Grin, C31 for MWC and Epic Cash, CR29 for Tari",
              choose_named);
  flags.value("--coin", "NAME", "The same by its coin: GRIN, MWC, EPIC, XTM", choose_named);
  flags.value("--edge-bits", "N", "A Cuckatoo graph of 2^N edges; 10 to 32 (32)",
              [this](const auto& text) {
                const auto bits = parse_integer("--edge-bits", text, kMinEdgeBits, kMaxEdgeBits);
                choose({.edge_bits = static_cast<unsigned>(bits), .family = puzzle().family});
              });
}

void PuzzleOptions::choose(const Puzzle& puzzle) {
  if (chosen_.value_or(puzzle) != puzzle)
    throw Error{Fault::usage, "--algo, --coin and --edge-bits disagree. Give only one."};
  chosen_ = puzzle;
}

void declare_proof_size(Flags& flags, unsigned& proof_size) {
  flags.value("--proof-size", "L", "Edges in a cycle; even (42)", [&](const auto& text) {
    proof_size = static_cast<unsigned>(parse_integer("--proof-size", text, 2, kLargest32 - 1));
    if (proof_size % 2 != 0) {
      throw Error{Fault::usage, "--proof-size: {} is odd, and every cycle here is even. Try {}.",
                  proof_size, proof_size + 1};
    }
  });
}

void GraphOptions::declare(Flags& flags) {
  flags.section("Graph");
  algorithm_.declare(flags);
  declare_proof_size(flags, proof_size_);
  flags.value("--nonce", "N", "The first nonce (0)", [this](const auto& text) {
    nonce_ = parse_integer("--nonce", text);
    nonce_is_given_ = true;
  });
  flags.value("--header", "HEX",
              "An 80-byte test header, zero-padded (all zeros), or a whole 246-byte Grin header",
              [this](const auto& text) {
                choose(Source::header);
                header_ = parse_hex("--header", text);
                if (header_.size() >= kPrePowBytes + sizeof nonce_ &&
                    (header_.size() - kPrePowBytes - sizeof nonce_) % kEpicAlgorithmBytes == 0)
                  return take_nonce_from_header();
                if (header_.size() == kTestHeaderBytes && !nonce_is_given_)
                  nonce_ = boost::endian::load_little_u32(&header_[kTestHeaderBytes - 4]);
                if (header_.size() > kTestHeaderBytes) {
                  throw Error{Fault::usage,
                              "--header: {} bytes is more than {}, and not the {} of a whole Grin "
                              "header. For one without its nonce use --pre-pow.",
                              header_.size(), kTestHeaderBytes, kPrePowBytes + sizeof nonce_};
                }
              });
  flags.value("--pre-pow", "HEX", "A block header up to its nonce, as Grin hashes it",
              [this](const auto& text) {
                choose(Source::pre_pow);
                header_ = parse_hex("--pre-pow", text);
              });
  flags.value("--mining-hash", "HEX", "For Cuckaroo: Tari's 32-byte mining hash (all zeros)",
              [this](const auto& text) {
                choose(Source::mining_hash);
                header_ = parse_hex("--mining-hash", text);
                if (header_.size() != kMiningHashBytes) {
                  throw Error{
                      Fault::usage,
                      "--mining-hash: this has {} bytes. Give {} ({} hex digits), as in the "
                      "\"blob\" of a pool's job.",
                      header_.size(), kMiningHashBytes, 2 * kMiningHashBytes};
                }
              });
  flags.value("--keys", "K0,K1,K2,K3", "The SipHash keys themselves, in hex",
              [this](const auto& text) {
                choose(Source::keys);
                keys_ = parse_keys(text);
              });
}

void GraphOptions::choose(Source source) {
  if (source_ != Source::unchosen) {
    throw Error{
        Fault::usage,
        "--header, --pre-pow, --mining-hash and --keys each define the graph. Give only one."};
  }
  source_ = source;
  const Puzzle asked = puzzle();
  if (source == Source::mining_hash && asked.family != Family::cuckaroo) {
    throw Error{Fault::usage,
                "--mining-hash is for Cuckaroo, and {} is Cuckatoo. Choose --algo CR29, or give "
                "--header or --pre-pow.",
                name_of(asked)};
  }
  if ((source == Source::header || source == Source::pre_pow) && asked.family != Family::cuckatoo) {
    throw Error{Fault::usage,
                "{} is for Cuckatoo, and {} is Cuckaroo. Give --mining-hash, or choose --algo C32.",
                source == Source::header ? "--header" : "--pre-pow", name_of(asked)};
  }
}

Puzzle GraphOptions::puzzle() const {
  const Puzzle usual = source_ == Source::mining_hash ? Puzzle::cuckaroo(29) : Puzzle{};
  Puzzle puzzle = algorithm_.chosen().value_or(usual);
  puzzle.proof_size = proof_size_;
  return puzzle;
}

void GraphOptions::take_nonce_from_header() {
  const std::uint64_t nonce = boost::endian::load_big_u64(&header_[header_.size() - sizeof nonce_]);
  if (nonce_is_given_ && nonce != nonce_) {
    throw Error{Fault::usage, "--header ends in nonce {}, and --nonce says {}. Leave --nonce out.",
                nonce, nonce_};
  }
  nonce_ = nonce;
  header_.resize(header_.size() - sizeof nonce_);
  source_ = Source::pre_pow;
}

void GraphOptions::require_graphs(std::uint64_t count) const {
  if (source_ == Source::keys && count > 1) {
    throw Error{Fault::usage, "--keys defines a single graph. For several, use {}.",
                puzzle().family == Family::cuckaroo ? "--mining-hash" : "--header or --pre-pow"};
  }
  const bool short_nonce = puzzle().family == Family::cuckatoo &&
                           (source_ == Source::unchosen || source_ == Source::header);
  if (short_nonce && (nonce_ > kLargest32 || count - 1 > kLargest32 - nonce_)) {
    throw Error{Fault::usage,
                "a test header holds nonces up to {}. Lower --nonce or --range, or use --pre-pow.",
                kLargest32};
  }
}

Coin GraphOptions::coin() const {
  if (source_ == Source::pre_pow && is_epic_pre_pow(header_))
    return algorithm_.named_coin.value_or(Coin::epic);
  return Algorithm{puzzle(), algorithm_.named_coin}.coin();
}

HeaderFields GraphOptions::header() const {
  return source_ == Source::pre_pow && header_.size() >= kPrePowBytes ? read_pre_pow(header_)
                                                                      : HeaderFields{};
}

Keys GraphOptions::keys_of(std::uint64_t nonce) const {
  if (source_ == Source::keys) return keys_;
  if (source_ == Source::pre_pow) return grin_keys(header_, nonce);
  if (source_ == Source::mining_hash) return tari_keys(header_, nonce);
  if (source_ == Source::header) return test_keys(header_, static_cast<std::uint32_t>(nonce));
  return default_keys(puzzle().family, nonce);
}

void PlanOptions::declare(Flags& flags) {
  flags.value("--memory", "SIZE", "Allocate at most this on the device, such as 11GiB",
              [this](const auto& text) { options_.memory_cap = parse_size("--memory", text); });
  declare_without_memory(flags);
}

void PlanOptions::declare_without_memory(Flags& flags) {
  const auto option = [&](const std::string& name, const char* placeholder, const char* help,
                          const Flags::Setter& set) {
    flags.value(name, placeholder, help, [this, name, set](const std::string& text) {
      set(text);
      arguments_.insert(arguments_.end(), {name, text});
    });
  };
  option("--keepfree", "MIB", "Leave this much of the device's memory to other programs",
         [this](const auto& text) { options_.kept_free = parse_mebibytes("--keepfree", text); });
  option("--shared-memory", "SIZE", "Use at most this much shared memory, such as 48KiB",
         [this](const auto& text) {
           options_.shared_memory_cap = parse_size("--shared-memory", text);
         });
  option("--imitate", "sm_75|sm_86|sm_89",
         "Run within a GeForce card's limits, to measure its plan",
         [this](const auto& text) { options_.imitated = gpu::parse_imitation(text); });
  option("--rounds", "N", "Trim for exactly N rounds, with no screen", [this](const auto& text) {
    options_.fixed_rounds = static_cast<unsigned>(parse_integer("--rounds", text, 1, kMostRounds));
  });
  option("--tuning", "NAME=VALUE,...", "Override launch shapes and plan settings",
         [this](const auto& text) {
           std::ignore = adjusted({}, text);  // so that a mistake is refused at once
           options_.tuning = text;
         });
  option("--keep-kernels", "FOLDER", "Leave each kernel's source, PTX and compiler log there",
         [this](const auto& text) { options_.compile.keep_folder = platform::path_of(text); });
  flags.toggle("--line-info", "Compile with line numbers, for profilers and sanitizers",
               options_.compile.line_info);
}

TrimmerOptions PlanOptions::for_puzzle(const Puzzle& puzzle) const {
  TrimmerOptions options = options_;
  options.puzzle = puzzle;
  options.tuning_folder = platform::config_folder();
  if (!options.tuning_folder.empty()) options.tuning_folder /= "tuning";
  options.compile.cache_folder = platform::cache_folder();
  return options;
}

std::vector<std::string> PlanOptions::arguments() const {
  auto arguments = arguments_;
  if (options_.compile.line_info) arguments.emplace_back("--line-info");
  return arguments;
}

void SensorOptions::declare(Flags& flags) {
  flags.value("--tmode", "edge|junction|memory",
              "The sensor that gives a card's temperature (edge)", [this](const auto& text) {
                choice.thermometer = parse_thermometer(text);
                thermometer = text;
              });
  flags.toggle("--nvml", "Read NVIDIA's sensors (on)", choice.uses_nvml);
}

std::vector<std::string> SensorOptions::arguments() const {
  std::vector<std::string> arguments;
  if (!thermometer.empty()) arguments = {"--tmode", thermometer};
  if (!choice.uses_nvml) arguments.emplace_back("--nvml=off");
  return arguments;
}

void DeviceOptions::declare(Flags& flags) {
  flags.section("Device");
  flags.value("--device,--devices", "D",
              "A GPU's number or BUS:SLOT, cuda:N, opencl:N or cpu (the strongest GPU)",
              [this](const auto& text) { choice = parse_device(text); });
  plan.declare(flags);
}

gpu::DeviceInfo DeviceOptions::resolve() const {
  auto info = gpu::survey(choice).resolve(choice);
  if (choice.kind == DeviceChoice::Kind::strongest && !info.is_gpu) {
    log::warning(
        "No GPU was found (`corella devices` says why). Using the CPU, which takes minutes "
        "for one graph of a real coin.");
  }
  return gpu::imitating(info, plan.imitated());
}

}  // namespace corella::cli
