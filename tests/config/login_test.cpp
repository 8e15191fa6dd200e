#include "config/login.hpp"

#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

// Made up from a hash, so nobody has their keys.
constexpr const char* kTari =
    "12F4dGyTA6V4NovFYfGo1bDtyr4BSU9611qdTM9XfcQA1fkV3TraQuuEtxFEV711FgQPTzp4Ev5ka1iwH7ttiZXtnCx";
constexpr const char* kTariInHex =
    "00019f5b22decb5d4b48a7ae88833f1959e2fa269f9177a9c8f32799d6bd443b834eeb1852968f77e4a81e3f6e5f66"
    "d33098e188ed1b2e0c1871fc06bb9811cd7a2aa1";
constexpr const char* kTariInEmoji =
    "🐢📟👛🎺🍒🔮📿🎼🎥🎢👻💉🦂🐭🎂🍈🎸😇🚪🍗👛🐽🐙👾📌🛵🍚👕🔦💩🎒🍺🐭🎩"
    "👶🍇🎮👒🐻🐙🤑👽🍍🎂🐌🎾🏠🔑🍬💅😂🦂🚁🍊🍪🌴🍇🐐🚲🌙💦💅🌻⏰🐜🥝👟";
constexpr const char* kTariOfOneKey = "13pLe7sSScrh7Mqx7yPhSEZybnyG41hYykmWWu82wHvq2Kt";
constexpr const char* kTariForTests =
    "f2F4dGyTA6V4NovFYfGo1bDtyr4BSU9611qdTM9XfcQA1fkV3TraQuuEtxFEV711FgQPTzp4Ev5ka1iwH7ttiZXtnDq";
constexpr const char* kGrin = "grin1e3zscn8llusf36fpukc8dfzwuykmw8w3cgt3hmsgu79ue5sr72squkel7l";

std::string refusal_of(const std::string& login) {
  return error_of([&] { return parse_login(login); });
}

TEST(Login, PassesUntouchedInEveryFormThatPoolsTake) {
  for (const std::string address : {kTari, kTariInHex, kTariInEmoji, kTariOfOneKey}) {
    for (const auto& login : {address, address + ".rig", address + "/rig 1", address + "=5000.rig",
                              "solo:" + address, address + "+64"}) {
      EXPECT_EQ(parse_login(login), login);
      EXPECT_EQ(coin_of_address_in(login), Coin::tari) << login;
    }
  }
  for (const std::string& login : std::vector<std::string>{
           kGrin, "me@example.org/rig", "user+tag@example.org", "user.rig", "walter", "grin1fan",
           "krxX7Q2M4P.rig", "12345", "4" + std::string(94, 'B') + ".rig",
           "1BoatSLRHtKNngkdXEeobR76b53LETtpyT", "0x" + std::string(40, 'a'), "\u00e5sa.rig",
           "\U0001F680"}) {
    EXPECT_EQ(parse_login(login), login);
    EXPECT_NE(coin_of_address_in(login), Coin::tari);
  }
}

TEST(Login, MayHaveAnySeparatorAfterAWholeAddress) {
  for (const auto& [address, coin] :
       {std::pair<std::string, Coin>{kTari, Coin::tari}, {kGrin, Coin::grin}}) {
    for (const char* rig : {":rig", "_rig", "-rig", "@rig", " rig"}) {
      EXPECT_EQ(parse_login(address + rig), address + rig);
      EXPECT_EQ(coin_of_address_in(address + rig), coin) << rig;
      EXPECT_THAT(refusal_of(address.substr(0, address.size() - 1) + rig), HasSubstr("cut short"));
    }
  }
}

TEST(Login, WithAnAddressThatIsShortenedOrWithinOtherTextIsRefused) {
  for (const char* login : {"12F4dG...ZXtnCx", "12F4dG\u2026ZXtnCx", "12F4dG***ZXtnCx",
                            "12F4dG\u2022\u2022\u2022ZXtnCx"})
    EXPECT_THAT(refusal_of(login), HasSubstr("shortened")) << login;
  for (const std::string before : {"Address: ", "tari://mainnet/transactions/send?tariAddress="})
    EXPECT_THAT(refusal_of(before + kTari), HasSubstr("address alone")) << before;
  // Some pools take the coin to pay in like this.
  EXPECT_EQ(coin_of_address_in(parse_login(std::string{"XTM:"} + kTari + ".rig")), Coin::unknown);
}

TEST(Login, ThatIsAPlaceholderOrLacksItsAccountIsRefused) {
  for (const char* login :
       {"YOUR_ADDRESS", "YOUR_WALLET_ADDRESS.rig", "yourwallet", "Your Tari Address", "$WALLET",
        "${WALLET}.rig", "%WALLET%", "%WAL%.%WORKER_NAME%", "<wallet>", "VALUE", "WALLET.RIG",
        "ADDRESS.RIG", "wallet.worker", "solo:ADDRESS", "YOUR_TARI_ADDR.rig"})
    EXPECT_THAT(refusal_of(login), HasSubstr("placeholder")) << login;
  for (const char* login : {"#rig", "+rig", ".rig", "/rig", "=5000.rig", "solo:.rig"})
    EXPECT_THAT(refusal_of(login), HasSubstr("no wallet before it")) << login;
}

TEST(Login, WithAnAddressThatIsMistypedOrCutShortIsRefused) {
  for (const std::string address : {kTari, kTariInHex, kTariOfOneKey, kGrin}) {
    int missed = 0;
    for (std::size_t place = 5; place < address.size(); ++place) {
      std::string typo = address;
      typo[place] = typo[place] == 'a' ? 'c' : 'a';
      missed += refusal_of(typo + ".rig").find("wrong checksum") == std::string::npos ? 1 : 0;
    }
    EXPECT_LE(missed, address == kTari ? 1 : 0) << "Tari's checksum has only 8 bits";
    EXPECT_THAT(refusal_of(address.substr(0, address.size() - 1)), HasSubstr("cut short"))
        << address;
  }
  EXPECT_THAT(refusal_of(std::string{kTariInEmoji} + "\U0001F680"), HasSubstr("wrong checksum"));
  EXPECT_THAT(refusal_of(kTariForTests), HasSubstr("test network"));
}

TEST(Login, LosesWhatPastingHasPutAroundItAndNamesWhatIsWithin) {
  for (const char* login :
       {"me.rig\u00a0", "\u200bme.rig", "\u201cme.rig\u201d", "\ufeff'me.rig'\r"})
    EXPECT_EQ(parse_login(login), "me.rig");
  EXPECT_THAT(refusal_of("me\u200b.rig"), HasSubstr("U+200B"));
  EXPECT_THAT(refusal_of("\u201cme\u201d.rig"), HasSubstr("U+201D"));
  EXPECT_THAT(refusal_of("m\xe5.rig"), HasSubstr("UTF-8"));
}

}  // namespace
}  // namespace corella::test
