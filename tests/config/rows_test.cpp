#include <nlohmann/json.hpp>

#include "config/sources.hpp"
#include "platform/child_process.hpp"
#include "support/files.hpp"
#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

class Rows : public testing::Test {
 public:
  Rows() { settings.declare(table); }

  static std::string dry_run(std::vector<Assignment> flags) {
    flags.push_back({"api-port", {"8"}});
    if (flags[0].name == "api-port") flags.pop_back();
    const bool names_pool =
        flags[0].name == "pool" || flags[0].name == "demo" || flags[0].name == "server";
    if (!names_pool) flags.push_back({"pool", {flags[0].name == "port" ? "a" : "a:1"}});
    return settings_text(SettingSources{flags}.read(), -1);
  }

  Settings settings;
  SettingTable table;
};

TEST_F(Rows, AreAllInTheManual) {
  const auto manual = must(read_file(tests_folder() / "../docs/commands.md"));
  for (const Setting& row : table.rows()) {
    const auto names = [&](const char* after) {
      return manual.find("`" + row.flags[0] + after) != std::string::npos;
    };
    EXPECT_TRUE(row.group.empty() || names(" ") || names("`")) << row.flags[0];
  }
}

// A row that needs a value of its own kind gets one here.
TEST_F(Rows, AllShowInADryRun) {
  const std::vector<std::string> values{"12",
                                        "4",
                                        "off",
                                        "on",
                                        "b:2",
                                        "C31",
                                        "sm_86",
                                        "memory",
                                        "exit",
                                        "debug",
                                        "lanes=2",
                                        platform::own_program(),
                                        std::string(64, 'a')};
  const auto plain = dry_run({{"pool", {"a:1"}}});
  std::vector<std::string> orders;
  for (const Setting& row : table.rows()) {
    if (row.group.empty()) continue;
    if (row.member.empty()) {
      orders.push_back(row.name());
      continue;
    }
    EXPECT_TRUE(nlohmann::json::parse(plain).contains(row.member)) << row.member;
    EXPECT_TRUE(std::ranges::any_of(values, [&](const std::string& value) {
      std::string shown = plain;
      std::ignore = error_of([&] { shown = dry_run({{row.name(), {value}}}); });
      return shown != plain;
    })) << row.flags[0];
  }
  EXPECT_THAT(orders,
              testing::UnorderedElementsAre("config", "dry-run", "list-algos", "list-devices"));
}

TEST(DeviceSettings, ReachAWorkerAsTypedValues) {
  const DeviceSettings given{.memory_bytes = 7 * kGiB,
                             .kept_free_bytes = 0,
                             .imitated = "sm_86",
                             .rounds = 9,
                             .line_info = true,
                             .intensity = 50,
                             .thermometer = Thermometer::memory,
                             .uses_nvml = false};
  DeviceSettings taken{.tuning = "lanes=2"};
  taken.take(given.json());
  EXPECT_EQ(std::exchange(taken.tuning, {}), "lanes=2");
  EXPECT_EQ(
      taken.json(),
      R"({"memory_bytes":7516192768,"keepfree_bytes":0,"imitate":"sm_86","rounds":9,"line_info":true,"intensity":50,"tmode":"memory","nvml":false})");
  EXPECT_THAT(join(given.flags(), " "), testing::StartsWith("--memory 7516192768B --keepfree 0 "));
  for (const char* wrong : {R"({"rounds":"9"})", R"({"intensity":0})", R"({"tmode":"core"})"})
    EXPECT_THAT(error_of([&] { taken.take(wrong); }), HasSubstr("protocol: "));
}

}  // namespace
}  // namespace corella::test
