#include "config/login.hpp"

#include <algorithm>
#include <array>
#include <boost/nowide/utf/convert.hpp>

#include "pow/addresses.hpp"
#include "pow/chain.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace corella {
namespace {

namespace utf = boost::nowide::utf;

// Spaces that do not break, and characters without width, as web pages and chats have them.
constexpr std::u32string_view kUnseen =
    U" \t\r\n\u00a0\u00ad\u2002\u2003\u2007\u2009\u200a\u200b\u200c\u200d\u200e\u200f"
    U"\x202a\x202b\x202c\x202d\x202e\u202f\u2060\x2066\x2067\x2068\x2069\u3000\ufeff";
constexpr std::u32string_view kQuotes = U"\"'`\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb";
constexpr const char* kAfterAccount = "./+#=";    // the rig's name or a difficulty follows
constexpr const char* kAfterAddress = ":_-@,; ";  // these end an address too, but not a name
constexpr auto kElisions =
    std::to_array<std::string_view>({"...", "\u2026", "***", "\u2022\u2022"});

// What manuals write in place of an address, less their "your" and "my".
constexpr auto kPlaceholders = std::to_array<std::string_view>(
    {"wallet", "address", "addr", "walletaddress", "walletaddr", "walletid", "login", "user",
     "username", "account", "value", "email"});
constexpr auto kCoinsInPlaceholders = std::to_array<std::string_view>(
    {"your", "my", "grin", "mwc", "epic", "tari", "xtm", "xmr", "monero", "put", "here"});

std::string_view account_in(std::string_view login) {
  if (lower_case(login).starts_with("solo:")) login.remove_prefix(login.find(':') + 1);
  return login.substr(0, login.find_first_of(kAfterAccount));
}

Coin coin_of_address(std::string_view text) {
  if (is_tari_address(text)) return Coin::tari;
  return is_grin_address(text) ? Coin::grin : Coin::unknown;
}

// A pool would take the label or the link for part of the account.
bool has_address_in_other_text(std::string_view login) {
  for (const std::string& word : split(login, " =/?&.")) {
    if (coin_of_address(word) == Coin::unknown) continue;
    const auto before = login.substr(0, login.find(word));
    return before.ends_with(' ') || before.starts_with("tari://");
  }
  return false;
}

void refuse_faulty_address(std::string_view account) {
  for (const Chain& chain : known_chains()) {
    if (const auto fault =
            chain.fault_in_address != nullptr ? chain.fault_in_address(account) : std::nullopt) {
      throw Error{Fault::usage, "--user: this {} address {}. Copy it again from your wallet.",
                  chain.name, *fault};
    }
  }
}

bool is_placeholder(std::string_view account) {
  if (account.find_first_of("$%<>{}[]") != std::string_view::npos) return true;
  auto words = split(lower_case(account), "_- ");
  std::erase_if(
      words, [](const auto& word) { return std::ranges::count(kCoinsInPlaceholders, word) > 0; });
  auto core = join(words, "");
  const bool is_addressed = lower_case(account).starts_with("your");
  for (const auto filler : kCoinsInPlaceholders) {
    if (is_addressed && core.starts_with(filler)) core.erase(0, filler.size());
  }
  // In lower case, a single word such as "user" may be somebody's account.
  const bool stands_out =
      is_addressed || account != lower_case(account) || core.starts_with("wallet");
  return stands_out && std::ranges::count(kPlaceholders, core) > 0;
}

std::string cleaned(std::string_view text) {
  auto letters = utf::convert_string<char32_t>(text.begin(), text.end());
  const auto ornaments = std::u32string{kUnseen} + std::u32string{kQuotes};
  letters.erase(0, letters.find_first_not_of(ornaments));
  letters.erase(letters.find_last_not_of(ornaments) + 1);
  for (const char32_t letter : letters) {
    const bool is_odd = letter > U'~' && ornaments.find(letter) != std::u32string::npos;
    if (letter == U'\ufffd')
      throw Error{
          Fault::usage,
          "--user: the login is not UTF-8 text. Save your script as UTF-8, or type it again."};
    if (is_odd || letter < U' ') {
      throw Error{Fault::usage,
                  "--user: the login holds U+{:04X}, an invisible character or a curly quote that "
                  "came with "
                  "pasting. Type it again.",
                  static_cast<unsigned>(letter)};
    }
  }
  return utf::convert_string<char>(letters.data(), letters.data() + letters.size());
}

}  // namespace

std::string parse_login(std::string_view text) {
  std::string login = cleaned(text);
  const auto account = account_in(login);
  if (login.empty() && !trimmed(text).empty())
    throw Error{Fault::usage,
                "--user: the login has only quotes or invisible characters. Type it again."};
  if (login.find('@') == std::string::npos ? is_placeholder(account) : account.starts_with('$')) {
    throw Error{Fault::usage,
                "--user: {} is a placeholder, and would earn you nothing. Put your wallet or pool "
                "login in its place.",
                account};
  }
  if (std::ranges::any_of(kElisions,
                          [&](auto mark) { return login.find(mark) != std::string::npos; }))
    throw Error{Fault::usage,
                "--user: this address is shortened. Copy the whole of it from your wallet."};
  if (has_address_in_other_text(login))
    throw Error{Fault::usage,
                "--user: a label or a link came with the address. Give the address alone."};
  if (account.empty() && !login.empty()) {
    throw Error{Fault::usage,
                "--user: \"{}\" has a rig's name but no wallet before it, and would earn you "
                "nothing. Check that your script's variable is set.",
                login};
  }
  if (coin_of_address_in(login) == Coin::unknown) refuse_faulty_address(account);
  return login;
}

Coin coin_of_address_in(std::string_view login) {
  const auto account = account_in(login);
  const Coin of_whole = coin_of_address(account);  // hex may have spaces
  if (of_whole != Coin::unknown) return of_whole;
  return coin_of_address(account.substr(0, account.find_first_of(kAfterAddress)));
}

}  // namespace corella
