#include "cli/common/options.hpp"

#include <boost/endian/conversion.hpp>

#include "config/values.hpp"
#include "gpu/catalogue.hpp"
#include "gpu/imitation.hpp"
#include "pow/keys.hpp"
#include "pow/pre_pow.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace corella::cli {
namespace {

constexpr std::uint64_t kLargest32 = std::numeric_limits<std::uint32_t>::max();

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

void GraphOptions::declare(SettingTable& table) {
  table.section("Graph");
  algorithm_.declare(table);
  algorithm_.declare_proof_size(table);
  table.value("--mining-hash", "HEX", "For Cuckaroo: Tari's 32-byte mining hash (all zeros)",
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
  table.value("--nonce", "N", "The first nonce (0)", [this](const auto& text) {
    const auto digits = lower_case(trimmed(text));
    // Tari's stratum writes 16 hex digits, and nobody pads a decimal number to that.
    const bool is_hex = puzzle().family == Family::cuckaroo && digits.size() == 16 &&
                        to_integer(digits, 16) && (digits[0] == '0' || !to_integer(digits));
    nonce_ = parse_integer("--nonce", is_hex ? "0x" + digits : text);
    nonce_is_given_ = true;
  });
  table.value("--header", "HEX",
              "An 80-byte test header, zero-padded (all zeros), or a whole 246-byte Grin header",
              [this](const auto& text) {
                choose(Source::header);
                if (!from_hex(hex_digits(text)))
                  throw Error{Fault::usage,
                              "--header: not hexadecimal. Give two digits (0-9, a-f) for each "
                              "byte, also of a header that is text."};
                header_ = parse_hex("--header", text);
                if (header_.size() >= kPrePowBytes + sizeof nonce_ &&
                    (header_.size() - kPrePowBytes - sizeof nonce_) % kEpicAlgorithmBytes == 0)
                  return take_nonce_from_header();
                if (header_.size() == kTestHeaderBytes && !nonce_is_given_)
                  nonce_ = boost::endian::load_little_u32(&header_[kTestHeaderBytes - 4]);
                if (header_.size() > kTestHeaderBytes) {
                  throw Error{Fault::usage,
                              "--header: {} bytes is more than {}, and not the {} of a whole Grin "
                              "header. For one without its nonce use --pre-pow, and cut off a size "
                              "and a proof that follow the nonce.",
                              header_.size(), kTestHeaderBytes, kPrePowBytes + sizeof nonce_};
                }
              });
  table.value("--pre-pow", "HEX", "A block header up to its nonce, as Grin hashes it",
              [this](const auto& text) {
                choose(Source::pre_pow);
                header_ = parse_hex("--pre-pow", text);
              });
  table.value("--keys", "K0,K1,K2,K3", "The SipHash keys themselves, in hex",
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
  Puzzle puzzle = algorithm_.named ? algorithm_.named->puzzle : usual;
  puzzle.proof_size = algorithm_.proof_size;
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
    return algorithm_.chosen().named_coin.value_or(Coin::epic);
  return Algorithm{puzzle(), algorithm_.chosen().named_coin}.coin();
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

void DeviceOptions::declare(SettingTable& table, bool with_timeout) {
  table.section("Device");
  table.value("--device,--devices", "D",
              "A GPU's number or BUS:SLOT, cuda:N, opencl:N or cpu (the strongest GPU)",
              [this](const auto& text) { choice = parse_device(text); });
  settings.declare_memory(table);
  settings.declare_plan(table);
  if (!with_timeout) return;
  table.value("--timeout", "S",
              "Give up on a device that shows no progress this long (300 on a GPU)",
              [this](const auto& text) { timeout = parse_time("--timeout", text); });
}

gpu::DeviceInfo DeviceOptions::resolve() const {
  auto info = gpu::survey(choice).resolve(choice);
  if (choice.kind == DeviceChoice::Kind::strongest && !info.is_gpu) {
    log::warning(
        "No GPU was found (`corella devices` says why). Using the CPU, which takes minutes "
        "for one graph of a real coin.");
  }
  return gpu::imitating(info, settings.imitated);
}

}  // namespace corella::cli
