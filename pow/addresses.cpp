#include "pow/addresses.hpp"

#include <algorithm>
#include <array>
#include <boost/nowide/utf/convert.hpp>
#include <cstdint>

#include "support/text.hpp"

namespace corella {
namespace {

constexpr const char* kMistyped = "has a wrong checksum, so it is mistyped or cut short";

constexpr std::string_view kBech32 = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
constexpr std::size_t kShortestSlatepack = 40;  // a whole one has 63 letters

// BIP 173's.
bool has_bech32_checksum(std::string_view prefix, std::string_view data) {
  constexpr std::array kGenerator{0x3b6a57b2U, 0x26508e6dU, 0x1ea119faU, 0x3d4233ddU, 0x2a1462b3U};
  std::uint32_t sum = 1;
  const auto add = [&](std::size_t value) {
    const std::uint32_t top = sum >> 25;
    sum = (sum & 0x1ffffff) << 5 ^ static_cast<std::uint32_t>(value);
    for (std::size_t bit = 0; bit < kGenerator.size(); ++bit)
      sum ^= (top >> bit & 1) * kGenerator.at(bit);
  };
  for (const char letter : prefix) add(static_cast<std::uint8_t>(letter) / 32U);
  add(0);
  for (const char letter : prefix) add(static_cast<std::uint8_t>(letter) % 32U);
  for (const char letter : data) add(kBech32.find(letter));
  return sum == 1 && data.find_first_not_of(kBech32) == std::string_view::npos;
}

constexpr std::string_view kBase58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
// The Tari Project's alphabet, with an emoji for each value of a byte.
constexpr std::u32string_view kEmoji =
    U"🐢📟🌈🌊🎯🐋🌙🤔🌕⭐🎋🌰🌴🌵🌲🌸🌹🌻🌽🍀🍁🍄🥑🍆🍇🍈🍉🍊🍋🍌🍍🍎"
    U"🍐🍑🍒🍓🍔🍕🍗🍚🍞🍟🥝🍣🍦🍩🍪🍫🍬🍭🍯🥐🍳🥄🍵🍶🍷🍸🍾🍺🍼🎀🎁🎂"
    U"🎃🤖🎈🎉🎒🎓🎠🎡🎢🎣🎤🎥🎧🎨🎩🎪🎬🎭🎮🎰🎱🎲🎳🎵🎷🎸🎹🎺🎻🎼🎽🎾"
    U"🎿🏀🏁🏆🏈⚽🏠🏥🏦🏭🏰🐀🐉🐊🐌🐍🦁🐐🐑🐔🙈🐗🐘🐙🐚🐛🐜🐝🐞🦋🐣🐨"
    U"🦀🐪🐬🐭🐮🐯🐰🦆🦂🐴🐵🐶🐷🐸🐺🐻🐼🐽🐾👀👅👑👒🧢💅👕👖👗👘👙💃👛"
    U"👞👟👠🥊👢👣🤡👻👽👾🤠👃💄💈💉💊💋👂💍💎💐💔🔒🧩💡💣💤💦💨💩➕💯"
    U"💰💳💵💺💻💼📈📜📌📎📖📿📡⏰📱📷🔋🔌🚰🔑🔔🔥🔦🔧🔨🔩🔪🔫🔬🔭🔮🔱"
    U"🗽😂😇😈🤑😍😎😱😷🤢👍👶🚀🚁🚂🚚🚑🚒🚓🛵🚗🚜🚢🚦🚧🚨🚪🚫🚲🚽🚿🧲";
static_assert(kEmoji.size() == 256);

constexpr std::size_t kOneKeyBytes = 35;
constexpr std::size_t kTwoKeyBytes = 67;
constexpr std::size_t kMostTariBytes = kTwoKeyBytes + 256;  // with a payment id
constexpr std::size_t kFewestTellingBytes = 30;             // a name is shorter
// The first byte names the network, and this one is the main one.
constexpr std::uint8_t kMainNetwork = 0;
constexpr std::array<std::uint8_t, 5> kTestNetworks{0x01, 0x02, 0x10, 0x24, 0x26};
constexpr std::uint8_t kMostFeatures = 7;

// A wrong letter gives a wrong byte, which the checksum then shows.
Bytes from_base58(std::string_view digits) {
  Bytes number;  // little-endian
  for (const char digit : digits) {
    std::size_t carry = std::min(kBase58.find(digit), kBase58.size());
    for (std::uint8_t& byte : number) {
      carry += kBase58.size() * byte;
      byte = static_cast<std::uint8_t>(carry);
      carry >>= 8;
    }
    if (carry > 0) number.push_back(static_cast<std::uint8_t>(carry));
  }
  number.resize(number.size() + std::min(digits.find_first_not_of('1'), digits.size()));
  return {number.rbegin(), number.rend()};
}

Bytes from_emoji(std::string_view text) {
  Bytes bytes;
  for (const char32_t letter :
       boost::nowide::utf::convert_string<char32_t>(text.begin(), text.end())) {
    const bool is_ornament = letter == U'|' || letter == U'\uFE0F';  // as wallets show it
    if (!is_ornament) bytes.push_back(static_cast<std::uint8_t>(kEmoji.find(letter)));
    if (bytes.size() == 1 && !is_ornament && kEmoji.find(letter) == std::u32string_view::npos)
      return {};
  }
  return bytes;
}

// The network's byte and the features' byte are each encoded apart from the rest.
Bytes tari_bytes_in(std::string_view account) {
  if (account.size() < kFewestTellingBytes || account.size() > 8 * kMostTariBytes) return {};
  if (account.front() < 0) return from_emoji(account);
  // One that has lost a digit is still hex.
  if (const auto bytes = from_hex(account.substr(0, account.size() / 2 * 2))) return *bytes;
  Bytes bytes = from_base58(account.substr(2));
  bytes.insert(bytes.begin(),
               {from_base58(account.substr(0, 1)).at(0), from_base58(account.substr(1, 1)).at(0)});
  return bytes;
}

bool has_tari_checksum(const Bytes& bytes) {
  std::uint8_t sum = 0;
  for (const std::uint8_t byte : bytes) {
    sum ^= byte;
    sum = static_cast<std::uint8_t>((sum << 1) ^ ((sum & 0x80) != 0 ? 0x1b : 0));
  }
  const bool is_whole = bytes.size() == kOneKeyBytes ||
                        (bytes.size() >= kTwoKeyBytes && bytes.size() <= kMostTariBytes);
  return is_whole && sum == 0;
}

bool begins_as_tari(const Bytes& bytes) {
  return bytes.size() >= kFewestTellingBytes && bytes[1] >= 1 && bytes[1] <= kMostFeatures;
}

}  // namespace

std::optional<std::string> fault_in_grin_address(std::string_view account) {
  const auto address = lower_case(account);
  const auto prefix = address.substr(0, address.find('1'));
  if (address.size() < kShortestSlatepack || (prefix != "grin" && prefix != "tgrin")) return {};
  if (!has_bech32_checksum(prefix, address.substr(prefix.size() + 1))) return kMistyped;
  return {};
}

bool is_grin_address(std::string_view account) {
  return account.size() >= kShortestSlatepack && lower_case(account).starts_with("grin1") &&
         !fault_in_grin_address(account);
}

std::optional<std::string> fault_in_tari_address(std::string_view account) {
  if (!is_tari_address(account) && is_tari_address('1' + std::string{account}))
    return "has lost its first character";
  const Bytes bytes = tari_bytes_in(account);
  if (!begins_as_tari(bytes)) return {};
  if (has_tari_checksum(bytes) && std::ranges::count(kTestNetworks, bytes[0]) > 0)
    return "is for a test network, whose coins no pool pays";
  // Bitcoin's addresses begin with 1 too, but are shorter; a bare key in hex has 32 bytes.
  if (bytes[0] != kMainNetwork || bytes.size() < kOneKeyBytes - 2 || has_tari_checksum(bytes))
    return {};
  return kMistyped;
}

bool is_tari_address(std::string_view account) {
  const Bytes bytes = tari_bytes_in(account);
  return begins_as_tari(bytes) && bytes[0] == kMainNetwork && has_tari_checksum(bytes);
}

}  // namespace corella
