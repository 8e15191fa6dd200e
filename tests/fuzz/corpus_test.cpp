#include "support/files.hpp"
#include "tests/fixtures.hpp"
#include "tests/fuzz/targets.hpp"

namespace corella::test {
namespace {

class FuzzCorpus : public testing::TestWithParam<fuzz::Target> {};
INSTANTIATE_TEST_SUITE_P(Of, FuzzCorpus, testing::ValuesIn(fuzz::kTargets),
                         [](const auto& target) { return std::string{target.param.name}; });

// The seeds, and every input that has ever found a fault.
TEST_P(FuzzCorpus, BreaksNoPromise) {
  int inputs = 0;
  const auto folder = tests_folder() / "fuzz/corpus" / GetParam().name;
  for (const auto& file : std::filesystem::directory_iterator{folder}) {
    EXPECT_NO_THROW(GetParam().run(must(read_file(file)))) << file;
    ++inputs;
  }
  EXPECT_GT(inputs, 0);
}

}  // namespace
}  // namespace corella::test
