#include "config/algorithm.hpp"
#include "config/mining.hpp"
#include "config/values.hpp"
#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

TEST(Values, SizesReadAsPeopleWriteThem) {
  for (const char* text :
       {"11GiB", "11G", "11 gb", "11264MiB", " 11gib\r\n", "\uFEFF11G", "11811160064"}) {
    EXPECT_EQ(parse_size("--memory", text), 11 * kGiB) << text;
  }
  EXPECT_EQ(parse_size("--memory", "1.5K"), 1536);
  for (const char* text :
       {"", "GiB", "-1G", "0", "11 parsecs", "1e3G", "nan", "inf", "99999999999T"}) {
    EXPECT_THAT(error_of([&] { return parse_size("--memory", text); }),
                HasSubstr("usage: --memory"))
        << text;
  }
}

TEST(Values, IntegersAreExactAndNeverWrap) {
  EXPECT_EQ(parse_integer("n", "18446744073709551615"), UINT64_MAX);
  EXPECT_EQ(parse_integer("n", " 0XfF "), 255);
  EXPECT_EQ(parse_integer("n", "010"), 10);
  for (const char* text : {"18446744073709551616", "-1", "1.0", "", "0x", "1 2", "ff"}) {
    EXPECT_THAT(error_of([&] { return parse_integer("n", text); }), HasSubstr("usage")) << text;
  }
}

TEST(Values, SecondsNeverComeOutAsNoTimeAtAll) {
  EXPECT_EQ(from_seconds(parse_seconds("s", " 1.5 S")), 1500ms);
  EXPECT_EQ(from_seconds(parse_seconds("s", "0.000000000000008")), 1ms);
}

TEST(Values, HexTakesEitherCaseAndSpaces) {
  EXPECT_EQ(parse_hex("h", "0xAB cd\r\n01"), (Bytes{0xab, 0xcd, 0x01}));
  EXPECT_THAT(error_of([] { return parse_hex("h", "abc"); }), HasSubstr("two digits"));
  EXPECT_THAT(error_of([] { return parse_hex("h", "abxy"); }), HasSubstr("two digits"));
}

TEST(Text, NothingUnprintableGetsThrough) {
  EXPECT_EQ(printable("a\x1b[2J\r\n\xc2\x9b"), "a\\x1b[2J\\x0d\\x0a\\xc2\\x9b");
}

TEST(Devices, AreNamedInAnyCase) {
  std::vector<std::string> names;
  for (const auto& choice : parse_devices("0, CUDA:1,OpenCL:2 cpu,cpu"))
    names.push_back(to_string(choice));
  EXPECT_THAT(names, testing::ElementsAre("0", "cuda:1", "opencl:2", "cpu", "cpu"));
  EXPECT_TRUE(parse_devices("ALL").empty());
  EXPECT_THAT(error_of([] { return parse_devices("auto,0"); }), HasSubstr("stands alone"));
  EXPECT_THAT(error_of([] { return parse_devices("cuda:x"); }), HasSubstr("corella devices"));
}

TEST(Pools, AddressesKeepTheirSchemeAndIpv6Brackets) {
  const auto pools =
      parse_pools({.pools = {"Stratum+SSL://Pool.Example:443/", " [::1]:3416"}, .users = {"me"}});
  EXPECT_EQ(to_string(pools.at(0)), "stratum+ssl://pool.example:443");
  EXPECT_EQ(to_string(pools.at(1)), "stratum+tcp://[::1]:3416");
  for (const char* text :
       {"host", "host:0", "host:65536", ":1", "::1:3416", "http://host:80", "<POOL>:1"}) {
    EXPECT_THAT(error_of([&] { return parse_pool_address(text); }), HasSubstr("usage: --pool"))
        << text;
  }
}

TEST(Pools, AnErrorNeverRepeatsAPasswordInTheAddress) {
  for (const char* text : {"me:hunter2@host:1", "host:1:hunter2"}) {
    EXPECT_THAT(error_of([&] { return parse_pool_address(text); }),
                testing::AllOf(HasSubstr("usage"), testing::Not(HasSubstr("hunter2"))));
  }
}

TEST(Pools, OneValueCoversAllOrEachHasItsOwn) {
  const auto pools = parse_pools({{"a:1", "b:2"}, {"me@x.org/rig"}, {"one", "two"}, {"ON", "off"}});
  EXPECT_EQ(pools.at(1).user, "me@x.org/rig");
  EXPECT_EQ(pools.at(1).password, "two");
  EXPECT_TRUE(pools.at(0).tls);
  EXPECT_FALSE(pools.at(1).tls);
  EXPECT_THAT(error_of([] { return parse_pools({{"a:1", "b:2", "c:3"}, {"x", "y"}}); }),
              HasSubstr("2 times for 3"));
  EXPECT_THAT(
      error_of([] { return parse_pools({.pools = {"stratum+ssl://a:1"}, .tls = {"off"}}); }),
      HasSubstr("contradicts"));
}

TEST(Algorithm, GoesByItsUsualNames) {
  EXPECT_EQ(parse_algorithm("C32").puzzle, Puzzle{32});
  EXPECT_EQ(parse_algorithm(" Cuckatoo31 ").puzzle, Puzzle{31});
  EXPECT_EQ(parse_algorithm("cuckootoo32").puzzle, Puzzle{32});
  EXPECT_EQ(parse_algorithm("cuckatoo29").puzzle, Puzzle{29});
  for (const auto* name : {"CR29", " cuckaroo29\r\n", "XTM", "Tari"})
    EXPECT_EQ(parse_algorithm(name).puzzle, Puzzle::cuckaroo(29)) << name;
  EXPECT_EQ(parse_algorithm("cr10").puzzle, Puzzle::cuckaroo(10));
  for (const auto* name : {"CR9", "CR30", "C30", "cuckarood29", ""})
    EXPECT_THAT(error_of([&] { return parse_algorithm(name); }), HasSubstr("C32 for Grin")) << name;
  EXPECT_THAT(error_of([] { return parse_algorithm("C29"); }),
              testing::AllOf(HasSubstr("--algo CR29"), HasSubstr("--algo cuckatoo29")));
  EXPECT_EQ(parse_algorithm("Epic").coin(), Coin::epic);
}

}  // namespace
}  // namespace corella::test
